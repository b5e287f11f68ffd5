package dev.sluice.ingest.cdc.engine;

import static java.util.Objects.requireNonNull;

import dev.sluice.schemas.error.UnreachableException;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Runs a Debezium connector on threads of its own, from where the database says that it stopped. It
 * keeps no offsets and never retries, since only the caller knows what has been stored.
 */
public final class Engine implements AutoCloseable {
  private static final int QUEUED_BATCHES = 2;
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(5);
  private static final Map<String, String> SETTINGS =
      Map.ofEntries(
          Map.entry("offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore"),
          Map.entry("offset.flush.interval.ms", "200"),
          Map.entry("errors.max.retries", "0"),
          Map.entry("snapshot.mode", "no_data"),
          Map.entry("provide.transaction.metadata", "true"),
          Map.entry("skipped.operations", "none"),
          Map.entry("tombstones.on.delete", "false"),
          Map.entry("extended.headers.enabled", "false"),
          Map.entry("statistics.metrics.enabled", "false"),
          Map.entry("record.processing.threads", "1"),
          // Debezium spins through the last millisecond of each wait.
          Map.entry("poll.interval.ms", "50"),
          Map.entry("max.queue.size.in.bytes", "" + (32 << 20)),
          Map.entry("executor.shutdown.timeout.ms", "200"));

  private final BlockingQueue<List<Change>> batches = new ArrayBlockingQueue<>(QUEUED_BATCHES);
  private final Decoder decoder = new Decoder();
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private final CompletableFuture<Optional<Throwable>> ended = new CompletableFuture<>();
  private final DebeziumEngine<RecordChangeEvent<SourceRecord>> engine;
  private volatile DebeziumEngine.@Nullable RecordCommitter<RecordChangeEvent<SourceRecord>>
      committer;

  /**
   * Starts a connector.
   *
   * @param name unique among the engines of this process
   * @param connector its class and settings. It has to give every column as text
   */
  public Engine(String name, Map<String, String> connector) {
    Properties settings = new Properties();
    settings.putAll(SETTINGS);
    settings.putAll(Map.of("name", name, "topic.prefix", name));
    settings.putAll(connector);
    engine =
        DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
            .using(settings)
            .using((success, message, failure) -> ended.complete(Optional.ofNullable(failure)))
            .using(
                new DebeziumEngine.ConnectorCallback() {
                  @Override
                  public void pollingStarted() {
                    started.complete(true);
                  }
                })
            .notifying(this::receive)
            .build();
    Thread thread = new Thread(engine, "sluice-engine");
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * Returns the next changes, or none if none come in time.
   *
   * @throws UnreachableException if the connector has stopped
   */
  public List<Change> poll(Duration patience) {
    try {
      List<Change> batch = batches.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
      if (batch == null && ended.isDone()) {
        Throwable failure = ended.join().orElseGet(() -> new IllegalStateException("it ended"));
        throw new UnreachableException(
            "Cannot read the database's log: " + rootMessage(failure), failure);
      }
      return batch == null ? List.of() : batch;
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Lets the database give up its log to the end of a transaction. It takes effect in a moment. */
  public void confirm(Change.Commit commit) {
    try {
      requireNonNull(committer).markProcessed(commit.event());
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  @Override
  public void close() {
    // Debezium refuses to stop while it starts.
    CompletableFuture.anyOf(started, ended).join();
    try {
      engine.close();
    } catch (IllegalStateException e) {
      // It has failed, and stops by itself.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ended
        .completeOnTimeout(Optional.empty(), TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private void receive(
      List<RecordChangeEvent<SourceRecord>> events,
      DebeziumEngine.RecordCommitter<RecordChangeEvent<SourceRecord>> offsets)
      throws InterruptedException {
    committer = offsets;
    List<Change> changes = new ArrayList<>(events.size());
    events.forEach(event -> decoder.decode(event, changes));
    batches.put(changes);
    offsets.markBatchFinished();
  }

  private static String rootMessage(Throwable failure) {
    return failure.getCause() == null
        ? String.valueOf(failure.getMessage())
        : rootMessage(failure.getCause());
  }

  private static UnreachableException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new UnreachableException("Stopped reading the database's log", e);
  }
}
