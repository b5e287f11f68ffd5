package dev.sluice.ingest.origin;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A copy of what a pipe gave, so that it can be read again. The copy has no name on disk, so it is
 * gone however the process ends.
 */
public final class Spool implements Origin, Closeable {
  private final Origin pipe;
  private final FileChannel copy;
  private final long sizeBytes;

  public Spool(Origin pipe) throws IOException {
    this.pipe = pipe;
    copy = FileChannel.open(Files.createTempFile("sluice", ".spool"), READ, WRITE, DELETE_ON_CLOSE);
    try (InputStream in = pipe.open()) {
      sizeBytes = in.transferTo(Channels.newOutputStream(copy));
    } catch (IOException e) {
      copy.close();
      throw e;
    }
  }

  @Override
  public String name() {
    return pipe.name();
  }

  @Override
  public String location() {
    return pipe.location();
  }

  @Override
  public OptionalLong sizeBytes() {
    return OptionalLong.of(sizeBytes);
  }

  @Override
  public Optional<String> fingerprint() {
    return Optional.empty();
  }

  @Override
  public boolean exists() {
    return true;
  }

  @Override
  public InputStream open() throws IOException {
    return new FilterInputStream(Channels.newInputStream(copy.position(0))) {
      @Override
      public void close() {
        // The channel is the spool's.
      }
    };
  }

  @Override
  public void close() throws IOException {
    copy.close();
  }
}
