package dev.sluice.ingest.delivery;

import dev.sluice.ingest.format.Formats;
import dev.sluice.ingest.format.RowSource;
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
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;

/** Streams a delivery's file into a batch. */
record FileContents(Candidate file, ZoneId timeZone, ReadingProgress progress)
    implements Courier.Contents {

  @Override
  public UUID writeTo(BatchSink sink) {
    Origin origin = file.origin();
    // Taken first, so that a file that changes while it is read is read again next time.
    Optional<String> fingerprint = origin.fingerprint();
    MessageDigest digest = sha256();
    try (InputStream stored =
            progress.track(
                file.dataset().name() + " " + file.offer().name(),
                origin.sizeBytes(),
                origin.open());
        InputStream plain = new DigestInputStream(Formats.decompress(stored), digest);
        RowSource rows = Formats.open(plain, origin.name(), file.dataset(), file.read());
        BatchSink.Batch batch =
            sink.begin(request(new Source(origin.location(), fingerprint, rows.layout())))) {
      pump(rows, batch);
      batch.end(new Trailer(HexFormat.of().formatHex(digest.digest()), rows.notes(), 0, false));
      return batch.id();
    } catch (IOException e) {
      throw unreadable(origin, e);
    }
  }

  static void pump(RowSource rows, BatchSink.Batch batch) throws IOException {
    RawRowWriter chunk = new RawRowWriter();
    while (rows.next(chunk)) {
      if (chunk.sizeBytes() >= BatchRecord.TARGET_BYTES) {
        batch.chunk(chunk.drain());
      }
    }
    if (chunk.rows() > 0) {
      batch.chunk(chunk.drain());
    }
  }

  /**
   * Returns the digest of the uncompressed content, so that compressing a file does not change it.
   */
  static String digest(Origin origin) {
    MessageDigest digest = sha256();
    try (InputStream stored = origin.open();
        InputStream plain = new DigestInputStream(Formats.decompress(stored), digest)) {
      plain.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(digest.digest());
    } catch (IOException e) {
      throw unreadable(origin, e);
    }
  }

  static RefusedException unreadable(Origin origin, IOException cause) {
    return new RefusedException(
        "Cannot read " + origin.location() + ": " + cause.getMessage(), cause);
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

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
