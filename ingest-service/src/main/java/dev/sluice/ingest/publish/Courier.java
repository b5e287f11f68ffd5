package dev.sluice.ingest.publish;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Epochs;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Receipts;
import dev.sluice.schemas.batch.BatchSink;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.Trailer;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.UnreachableException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.Producer;

/**
 * Sends a batch and waits for its receipt. It first rebuilds the dataset's stream state where that
 * is due, and sends the batch again if it was lost on the way. For one thread at a time.
 */
public final class Courier implements AutoCloseable {
  private static final int ATTEMPTS = 5;
  private static final long FIRST_POLL_MILLIS = 5;
  private static final long LONGEST_POLL_MILLIS = 25;
  private static final Duration BETWEEN_CHECKS = Duration.ofMillis(500);
  private static final int CHECKS_PER_RECONCILE = 10;

  /** A batch that changes nothing. */
  public static final Contents SYNC = bare(new Request.Sync());

  private final Database database;
  private final Session session;
  private final Cluster cluster;
  private Producer<byte[], byte[]> producer;
  private final Datasets datasets;
  private final Consumer<String> notes;
  private final Runnable whileWaiting;

  /** Writes one whole batch to a sink, and returns its id. It may be asked more than once. */
  public interface Contents {
    UUID writeTo(BatchSink sink);
  }

  private record Sent(
      String dataset, UUID batch, Epoch epoch, Optional<Datasets.Parked> parkedBefore) {}

  /**
   * Connects.
   *
   * @param notes takes sentences on what is slow or unexpected
   * @param whileWaiting is run now and then, and throws if waiting is in vain
   */
  public Courier(
      Database database,
      Session session,
      Cluster cluster,
      Consumer<String> notes,
      Runnable whileWaiting) {
    this.database = database;
    this.session = session;
    this.cluster = cluster;
    this.notes = notes;
    this.whileWaiting = whileWaiting;
    producer = KafkaSink.producer(cluster);
    datasets = new Datasets(session);
  }

  /** Returns the contents of a batch that has no rows. */
  public static Contents bare(Request request) {
    return sink -> {
      try (BatchSink.Batch batch = sink.begin(request)) {
        batch.end(Trailer.NONE);
        return batch.id();
      }
    };
  }

  /** Returns once Postgres holds the batch, or it is certain that it will not for now. */
  public Receipt send(String dataset, Contents contents) {
    for (int attempt = 1; ; attempt++) {
      Datasets.Entry entry = entry(dataset);
      Receipt receipt =
          entry.restored() && entry.parked().isEmpty() ? Receipt.done() : await(probe(entry));
      if (receipt.outcome() == Receipt.Outcome.DONE) {
        receipt = await(publish(entry, contents));
      }
      if (receipt.outcome() != Receipt.Outcome.LOST) {
        return receipt;
      }
      if (attempt == ATTEMPTS) {
        throw new UnreachableException(
            "Cannot get a batch of " + dataset + " through: " + receipt.notes().get(0));
      }
      notes.accept("Sending a batch of " + dataset + " again, since " + receipt.notes().get(0));
    }
  }

  /**
   * Waits, for several datasets side by side, until each has its stream state and Postgres holds
   * all that was sent for it before. Returns what holds up those that do not get there.
   */
  public Map<String, Receipt> catchUp(List<String> names) {
    List<Sent> sent = names.stream().map(this::entry).map(this::probe).toList();
    Map<String, Receipt> stuck = new LinkedHashMap<>();
    for (Sent batch : sent) {
      Receipt receipt = await(batch);
      receipt = receipt.outcome() == Receipt.Outcome.LOST ? send(batch.dataset, SYNC) : receipt;
      if (receipt.outcome() != Receipt.Outcome.DONE) {
        stuck.put(batch.dataset, receipt);
      }
    }
    return stuck;
  }

  /**
   * Frees the stream state of a dataset that has been dropped, given its last entry in the ledger.
   */
  public void release(Datasets.Entry dropped) {
    Datasets.Entry successor =
        new Datasets.Entry(
            dropped.id(),
            dropped.definition(),
            dropped.generation() + 1,
            false,
            0,
            Optional.empty());
    await(publish(successor, bare(new Request.Restore(0, List.of()))));
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  /** Sends what shows whether a lane is ready: its state if that is due, or else an empty batch. */
  private Sent probe(Datasets.Entry entry) {
    if (entry.restored()) {
      return publish(entry, SYNC);
    }
    if (entry.lastBatch() > 0 && entry.definition().keyed()) {
      notes.accept("Rebuilding the stream state of " + entry.name() + " from Postgres");
    }
    return publish(entry, new StoredRows(database, entry));
  }

  private Sent publish(Datasets.Entry entry, Contents contents) {
    Epoch epoch = epoch();
    KafkaSink sink = new KafkaSink(cluster, producer, epoch, entry, () -> requireSound(epoch));
    try {
      return new Sent(entry.name(), contents.writeTo(sink), epoch, entry.parked());
    } catch (UnreachableException e) {
      if (!isOver(epoch, false)) {
        throw e;
      }
      // The producer holds records for topics that are gone. No receipt will come, so it counts as
      // lost.
      producer.close(Duration.ZERO);
      producer = KafkaSink.producer(cluster);
      return new Sent(entry.name(), UUID.randomUUID(), epoch, entry.parked());
    }
  }

  private void requireSound(Epoch epoch) {
    if (isOver(epoch, true)) {
      throw new UnreachableException("Cannot send a batch: its topic has been given up");
    }
  }

  private boolean isOver(Epoch epoch, boolean askKafka) {
    if (askKafka) {
      new Epochs(session, cluster).repair(notes);
    }
    return !epoch().equals(epoch);
  }

  private Receipt await(Sent sent) {
    Receipts receipts = new Receipts(session);
    Instant nextCheck = Instant.now().plus(BETWEEN_CHECKS);
    long pollMillis = FIRST_POLL_MILLIS;
    for (int checks = 0; ; pollMillis = Math.min(pollMillis + 1, LONGEST_POLL_MILLIS)) {
      Optional<Receipt> receipt = receipts.find(sent.batch);
      if (receipt.isEmpty() && Instant.now().isAfter(nextCheck)) {
        Optional<Receipt> obstacle = obstacle(sent, ++checks % CHECKS_PER_RECONCILE == 0);
        // The batch may have been committed just before its way was blocked.
        receipt = obstacle.isEmpty() ? obstacle : receipts.find(sent.batch).or(() -> obstacle);
        nextCheck = Instant.now().plus(BETWEEN_CHECKS);
      }
      if (receipt.isPresent()) {
        return receipt.get();
      }
      sleep(pollMillis);
    }
  }

  private Optional<Receipt> obstacle(Sent sent, boolean askKafka) {
    if (isOver(sent.epoch, askKafka)) {
      return Optional.of(Receipt.lost("Kafka and Postgres disagreed"));
    }
    whileWaiting.run();
    // Only an attempt made since the batch was sent counts: the cause may have been mended.
    return datasets
        .find(sent.dataset)
        .flatMap(Datasets.Entry::parked)
        .filter(parked -> !sent.parkedBefore.equals(Optional.of(parked)))
        .map(
            parked ->
                new Receipt(
                    Receipt.Outcome.PARKED,
                    List.of(parked.describe(sent.dataset)),
                    Counts.NONE,
                    Optional.empty()));
  }

  private Datasets.Entry entry(String dataset) {
    return datasets
        .find(dataset)
        .orElseThrow(
            () -> new ConfigurationException("Cannot load " + dataset + ": it has been dropped"));
  }

  private Epoch epoch() {
    return Epochs.current(session).orElseThrow();
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnreachableException("Stopped waiting for Postgres", e);
    }
  }
}
