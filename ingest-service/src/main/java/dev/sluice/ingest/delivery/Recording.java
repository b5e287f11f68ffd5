package dev.sluice.ingest.delivery;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.ingest.origin.Origin;
import dev.sluice.schemas.batch.BatchSink;
import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.Trailer;
import dev.sluice.schemas.codec.Envelope;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.row.Layout;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * A file as it has been read, without the fields that its dataset excludes, to be loaded later. It
 * is a series of frames: a header, the chunks of rows, an empty frame and the trailer.
 */
public final class Recording {
  private final DataInputStream frames;
  private final Layout layout;

  private record Header(List<String> columns, Layout layout) {}

  /** Opens a recording for the dataset as it is now. */
  Recording(InputStream stored, Dataset dataset) throws IOException {
    frames = new DataInputStream(stored);
    Header header = Envelope.open(nextFrame(), Header.class).header();
    if (!header.columns.equals(columns(dataset))) {
      throw new IOException("the dataset's columns have changed since it was sent. Send it again");
    }
    layout = header.layout;
  }

  /**
   * Reads a file, and archives it if the dataset asks for that, since nothing else is left of it.
   *
   * @param file can be opened more than once
   */
  public static InputStream of(Project project, Dataset dataset, Origin file, Offer offer)
      throws IOException {
    Candidate candidate = new Candidate(dataset, file, offer, dataset.read());
    FileChannel tape =
        FileChannel.open(Files.createTempFile("sluice", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
    try {
      new FileContents(candidate, project.timeZone(), (label, size, stored) -> stored)
          .writeTo(request -> new Take(tape).begin(dataset, (Request.Deliver) request));
      if (dataset.archive().isPresent()) {
        new Archive(project, project.directory().resolve(dataset.archive().get())).keep(candidate);
      }
      return Channels.newInputStream(tape.position(0));
    } catch (IOException | RuntimeException e) {
      tape.close();
      throw e;
    }
  }

  Layout layout() {
    return layout;
  }

  Trailer play(Consumer<byte[]> chunks) throws IOException {
    for (byte[] chunk = nextFrame(); chunk.length > 0; chunk = nextFrame()) {
      chunks.accept(chunk);
    }
    return Envelope.open(nextFrame(), Trailer.class).header();
  }

  private byte[] nextFrame() throws IOException {
    byte[] frame = new byte[frames.readInt()];
    frames.readFully(frame);
    return frame;
  }

  private static List<String> columns(Dataset dataset) {
    return dataset.columns().stream().map(Column::name).toList();
  }

  /** One reading of the file, which takes the place of any earlier one. */
  private record Take(FileChannel tape, UUID id) implements BatchSink.Batch {
    Take(FileChannel tape) {
      this(tape, UUID.randomUUID());
    }

    Take begin(Dataset dataset, Request.Deliver request) {
      try {
        tape.truncate(0);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      chunk(Envelope.seal(new Header(columns(dataset), request.source().layout())));
      return this;
    }

    @Override
    public void chunk(byte[] frame) {
      try {
        DataOutputStream out = new DataOutputStream(Channels.newOutputStream(tape));
        out.writeInt(frame.length);
        out.write(frame);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void end(Trailer trailer) {
      chunk(new byte[0]);
      chunk(Envelope.seal(trailer));
    }

    @Override
    public void close() {}
  }
}
