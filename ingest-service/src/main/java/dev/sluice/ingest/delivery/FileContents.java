package dev.sluice.ingest.delivery;

import dev.sluice.ingest.format.DecimalSigns;
import dev.sluice.ingest.format.Formats;
import dev.sluice.ingest.format.LateCrsException;
import dev.sluice.ingest.format.RowSource;
import dev.sluice.ingest.format.Unpacked;
import dev.sluice.ingest.origin.Origin;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.BatchSink;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.Source;
import dev.sluice.schemas.batch.Trailer;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.RowSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.ZoneId;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Streams a delivery's file into a batch. */
record FileContents(Candidate file, ZoneId timeZone, ReadingProgress progress)
    implements Courier.Contents {

  @Override
  public UUID writeTo(BatchSink sink) {
    // Taken first, so that a file that changes while it is read is read again next time.
    Optional<String> fingerprint = file.fingerprint();
    try {
      try {
        return write(sink, file.read(), fingerprint);
      } catch (LateCrsException late) {
        return write(sink, late.mend(file.read()), fingerprint);
      }
    } catch (IOException e) {
      throw unreadable(file.origin(), e);
    }
  }

  private UUID write(BatchSink sink, ReadSettings read, Optional<String> fingerprint)
      throws IOException {
    Origin origin = file.origin();
    if (origin.isRecording()) {
      return play(sink);
    }
    try (InputStream stored = progress.track(file.label(), origin.sizeBytes(), origin.open());
        Unpacked content = Unpacked.of(stored, origin.name(), read);
        RowSource rows = Formats.open(content, file.dataset(), read);
        BatchSink.Batch batch =
            sink.begin(request(new Source(origin.location(), fingerprint, rows.layout())))) {
      DecimalSigns signs = new DecimalSigns(content.name(), rows.layout(), file.dataset(), read);
      pump(
          rows,
          chunk -> {
            signs.check(chunk);
            batch.chunk(chunk);
          });
      String digest = rows.partial() ? file.digestOfPart(content.digest()) : content.digest();
      batch.end(new Trailer(digest, rows.notes(), rows.filtered(), rows.partial()));
      return batch.id();
    }
  }

  private UUID play(BatchSink sink) throws IOException {
    Origin origin = file.origin();
    try (InputStream stored = progress.track(file.label(), origin.sizeBytes(), origin.open())) {
      Recording recording = new Recording(stored, file.dataset());
      try (BatchSink.Batch batch =
          sink.begin(
              request(new Source(origin.location(), Optional.empty(), recording.layout())))) {
        batch.end(recording.play(batch::chunk));
        return batch.id();
      }
    }
  }

  static void pump(RowSource rows, Consumer<byte[]> chunks) throws IOException {
    RawRowWriter chunk = new RawRowWriter();
    while (rows.next(chunk)) {
      if (chunk.sizeBytes() >= BatchRecord.TARGET_BYTES) {
        chunks.accept(chunk.drain());
      }
    }
    if (chunk.rows() > 0) {
      chunks.accept(chunk.drain());
    }
  }

  static String digest(Candidate file) {
    Origin origin = file.origin();
    try (InputStream stored = origin.open()) {
      if (origin.isRecording()) {
        return new Recording(stored, file.dataset()).play(chunk -> {}).digest();
      }
      try (Unpacked content = Unpacked.of(stored, origin.name(), file.read())) {
        return content.digest();
      }
    } catch (IOException e) {
      throw unreadable(origin, e);
    }
  }

  static RefusedException unreadable(Origin origin, IOException cause) {
    return new RefusedException(
        cause instanceof NoSuchFileException
            ? "Cannot find " + origin.location()
            : "Cannot read " + origin.location() + ": " + cause.getMessage(),
        cause);
  }

  private Request request(Source source) {
    ReadSettings read = file.read();
    return new Request.Deliver(
        file.offer(),
        source,
        RowSettings.of(file.dataset(), read, timeZone),
        read.maxErrors(),
        read.maxDeletes(),
        file.dataset().statistics());
  }
}
