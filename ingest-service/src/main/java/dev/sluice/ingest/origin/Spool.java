package dev.sluice.ingest.origin;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.apache.commons.io.input.CloseShieldInputStream;

/**
 * A whole copy of a pipe or a download, which can be read again. The copy has no name on disk, so
 * it is gone however the process ends.
 */
public final class Spool implements Origin, Closeable {
  private final Origin original;
  private final Optional<String> fingerprint;
  private final FileChannel copy;
  private final long sizeBytes;

  public Spool(Origin original) throws IOException {
    this(original, UnaryOperator.identity());
  }

  /** Takes what shows the progress of a download. */
  public Spool(Origin original, UnaryOperator<InputStream> watcher) throws IOException {
    this.original = original;
    fingerprint = original.fingerprint();
    copy = FileChannel.open(Files.createTempFile("sluice", ".spool"), READ, WRITE, DELETE_ON_CLOSE);
    try {
      sizeBytes =
          original.isRemote()
              ? Retry.run(location(), () -> fill(watcher))
              : fill(UnaryOperator.identity());
    } catch (IOException | RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  @Override
  public String name() {
    return original.name();
  }

  @Override
  public String location() {
    return original.location();
  }

  @Override
  public OptionalLong sizeBytes() {
    return OptionalLong.of(sizeBytes);
  }

  @Override
  public Optional<String> fingerprint() {
    return fingerprint;
  }

  @Override
  public boolean exists() {
    return true;
  }

  @Override
  public InputStream open() throws IOException {
    return CloseShieldInputStream.wrap(Channels.newInputStream(copy.position(0)));
  }

  @Override
  public void close() throws IOException {
    copy.close();
  }

  private long fill(UnaryOperator<InputStream> watcher) throws IOException {
    try (InputStream in = watcher.apply(original.open())) {
      return in.transferTo(Channels.newOutputStream(copy.truncate(0)));
    }
  }
}
