package dev.sluice.ingest.publish;

import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Receipts;
import dev.sluice.schemas.batch.Receipt;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A batch that has been sent, until its receipt comes or something is found to block its way. */
final class Pending {
  private static final long FIRST_POLL_MILLIS = 5;
  private static final long LONGEST_POLL_MILLIS = 25;
  private static final Duration BETWEEN_CHECKS = Duration.ofMillis(500);
  private static final int CHECKS_PER_RECONCILE = 10;

  private final Courier courier;
  private final UUID batch;
  private final Epoch epoch;
  private final List<Datasets.Entry> datasets;
  private Instant nextCheck = Instant.now().plus(BETWEEN_CHECKS);
  private int checks;

  /** Takes the batch's datasets as they were before it was sent. */
  Pending(Courier courier, UUID batch, Epoch epoch, List<Datasets.Entry> datasets) {
    this.courier = courier;
    this.batch = batch;
    this.epoch = epoch;
    this.datasets = datasets;
  }

  Optional<Receipt> poll() {
    Receipts receipts = new Receipts(courier.session());
    Optional<Receipt> receipt = receipts.find(batch);
    if (receipt.isPresent() || Instant.now().isBefore(nextCheck)) {
      return receipt;
    }
    Optional<Receipt> obstacle = obstacle(++checks % CHECKS_PER_RECONCILE == 0);
    nextCheck = Instant.now().plus(BETWEEN_CHECKS);
    // The batch may have been committed just before its way was blocked.
    return obstacle.isEmpty() ? obstacle : receipts.find(batch).or(() -> obstacle);
  }

  Receipt await() {
    for (long millis = FIRST_POLL_MILLIS; ; millis = Math.min(millis + 1, LONGEST_POLL_MILLIS)) {
      Optional<Receipt> receipt = poll();
      if (receipt.isPresent()) {
        return receipt.get();
      }
      Pause.millis(millis);
    }
  }

  private Optional<Receipt> obstacle(boolean askKafka) {
    if (courier.isOver(epoch, askKafka)) {
      return Optional.of(Receipt.lost("Kafka and Postgres disagreed"));
    }
    courier.checkHealth();
    // Only an attempt made since the batch was sent counts: the cause may have been mended.
    return datasets.stream()
        .flatMap(
            before ->
                new Datasets(courier.session())
                        .find(before.name())
                        .flatMap(Datasets.Entry::parked)
                        .filter(parked -> !before.parked().equals(Optional.of(parked)))
                        .map(parked -> Receipt.parked(parked.describe(before.name())))
                        .stream())
        .findFirst();
  }
}
