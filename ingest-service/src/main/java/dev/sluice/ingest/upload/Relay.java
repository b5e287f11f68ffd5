package dev.sluice.ingest.upload;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.ledger.Rejects;
import dev.sluice.ingest.delivery.Loader;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.error.SluiceException;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.row.Reject;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;

/** Loads one upload, exactly once however often it is begun. */
record Relay(Project project, Courier courier, UploadTopic topic, Upload upload) {
  private static final int BAD_ROWS_KEPT = 20;
  private static final long BYTES_PER_REPORT = 1 << 20;

  Upload.Result run() {
    Receipt receipt = upload.afterBatch().flatMap(this::earlierAttempt).orElseGet(this::load);
    if (receipt.outcome() == Receipt.Outcome.LOST) {
      throw new UnreachableException(String.join(". ", receipt.notes()));
    }
    List<Reject> bad =
        receipt
            .delivery()
            .map(id -> new Rejects(courier.session()).first(upload.dataset(), id, BAD_ROWS_KEPT))
            .orElse(List.of());
    return new Upload.Result(receipt, bad.stream().map(Upload.BadRow::of).toList());
  }

  /** Sending it again would not be harmless: it may have been undone or overtaken since. */
  private Optional<Receipt> earlierAttempt(long afterBatch) {
    return Optional.ofNullable(courier.catchUp(List.of(upload.dataset())).get(upload.dataset()))
        .or(
            () ->
                new Deliveries(courier.session())
                    .of(upload.dataset(), upload.content().offer().identity()).stream()
                        // A delivery that was given up while it was parked has no source.
                        .filter(
                            entry ->
                                entry
                                    .source()
                                    .map(source -> source.location().equals(upload.location()))
                                    .orElse(entry.delivery().id() > afterBatch))
                        .findFirst()
                        .map(Relay::receipt));
  }

  private static Receipt receipt(Deliveries.Entry entry) {
    boolean refused =
        entry.delivery().status() == Delivery.Status.REFUSED || entry.source().isEmpty();
    return new Receipt(
        refused ? Receipt.Outcome.REFUSED : Receipt.Outcome.DONE,
        entry.message().stream().toList(),
        entry.counts(),
        Optional.of(entry.delivery().id()));
  }

  private Receipt load() {
    new Uploads(courier.session())
        .start(
            upload.id(),
            new Datasets(courier.session())
                .find(upload.dataset())
                .map(Datasets.Entry::lastBatch)
                .orElse(0L));
    Offer offer = upload.content().offer();
    try {
      return new Loader(
              project, courier.session(), courier, (label, size, stored) -> reporting(stored))
          .deliver(
              project.dataset(upload.dataset()),
              new UploadOrigin(topic, upload),
              offer.period(),
              offer.permits())
          .receipt();
    } catch (SluiceException | PostgresException | KafkaException mayPass) {
      throw mayPass;
    } catch (RuntimeException e) {
      // A file that trips a reader would do so for ever, in front of all other uploads.
      return Receipt.refused("Cannot read " + upload.location() + ": " + e);
    }
  }

  private InputStream reporting(InputStream stored) {
    return new FilterInputStream(stored) {
      private long bytes;

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        long before = bytes;
        bytes += Math.max(0, count);
        if (count < 0 || bytes / BYTES_PER_REPORT > before / BYTES_PER_REPORT) {
          new Uploads(courier.session()).read(upload.id(), bytes);
        }
        return count;
      }
    };
  }
}
