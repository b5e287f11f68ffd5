package dev.sluice.ingest.publish;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Epochs;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.batch.BatchSink;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.Trailer;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.UnreachableException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a batch and waits for its receipt. It first rebuilds the dataset's stream state where that
 * is due, and sends the batch again if it was lost on the way. For one thread at a time.
 */
public final class Courier implements AutoCloseable {
  private static final int ATTEMPTS = 5;
  private static final Duration MAX_BLOCK = Duration.ofSeconds(15);

  /** A batch that changes nothing. */
  public static final Contents SYNC = bare(new Request.Sync());

  private final Database database;
  private final Session session;
  private final Cluster cluster;
  private Producer<byte[], byte[]> producer;
  private @Nullable String producerEpoch;
  private final Datasets datasets;
  private final Consumer<String> notes;
  private final Runnable whileWaiting;

  /** Writes one whole batch to a sink, and returns its id. It may be asked more than once. */
  public interface Contents {
    UUID writeTo(BatchSink sink);
  }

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
    producer = cluster.producer(MAX_BLOCK);
    datasets = new Datasets(session);
  }

  /** Returns the connection on which it waits, for use on the same thread. */
  public Session session() {
    return session;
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
          entry.restored() && entry.parked().isEmpty() ? Receipt.done() : probe(entry).await();
      if (receipt.outcome() == Receipt.Outcome.DONE) {
        receipt = publish(entry, contents).await();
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
    List<Pending> sent = names.stream().map(this::entry).map(this::probe).toList();
    Map<String, Receipt> stuck = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      Receipt receipt = sent.get(i).await();
      receipt = receipt.outcome() == Receipt.Outcome.LOST ? send(names.get(i), SYNC) : receipt;
      if (receipt.outcome() != Receipt.Outcome.DONE) {
        stuck.put(names.get(i), receipt);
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
    publish(successor, bare(new Request.Restore(0, List.of()))).await();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  /** Sends what shows whether a lane is ready: its state if that is due, or else an empty batch. */
  private Pending probe(Datasets.Entry entry) {
    if (entry.restored()) {
      return publish(entry, SYNC);
    }
    if (entry.lastBatch() > 0 && entry.definition().keyed()) {
      notes.accept("Rebuilding the stream state of " + entry.name() + " from Postgres");
    }
    return publish(entry, new StoredRows(database, entry));
  }

  private Pending publish(Datasets.Entry entry, Contents contents) {
    Epoch epoch = epoch();
    try {
      return new Pending(
          this,
          contents.writeTo(new KafkaSink(sender(epoch, entry), entry)),
          epoch,
          List.of(entry));
    } catch (UnreachableException | SpanLostException e) {
      if (!isOver(epoch, false)) {
        throw e;
      }
      // No receipt will come, so it counts as lost.
      return new Pending(this, UUID.randomUUID(), epoch, List.of(entry));
    }
  }

  TrackSender sender(Epoch epoch, Datasets.Entry entry) {
    if (!epoch.id().equals(producerEpoch) && producerEpoch != null) {
      // It may hold records for topics that are gone.
      producer.close(Duration.ZERO);
      producer = cluster.producer(MAX_BLOCK);
    }
    producerEpoch = epoch.id();
    return new TrackSender(
        cluster,
        producer,
        epoch.partitions(Epoch.Topic.BATCHES).get(entry.track(epoch)),
        () -> {
          if (isOver(epoch, true)) {
            throw new SpanLostException("its topic has been given up");
          }
        });
  }

  void checkHealth() {
    whileWaiting.run();
  }

  boolean isOver(Epoch epoch, boolean askKafka) {
    if (askKafka) {
      new Epochs(session, cluster).repair(notes);
    }
    return !epoch().equals(epoch);
  }

  Datasets.Entry entry(String dataset) {
    return datasets
        .find(dataset)
        .orElseThrow(
            () -> new ConfigurationException("Cannot load " + dataset + ": it has been dropped"));
  }

  Epoch epoch() {
    return Epochs.current(session).orElseThrow();
  }
}
