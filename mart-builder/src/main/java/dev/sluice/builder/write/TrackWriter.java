package dev.sluice.builder.write;

import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.table.Scratch;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Positions;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.error.RefusedException;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits the batches of one track, in order, until it is closed.
 *
 * <p>A batch that Postgres refuses parks its lane: that lane's later batches are passed over while
 * the other lanes go on, and the track's position stays in front of the parked batch. From there
 * the writer tries again, and knows by their receipts the batches that it has committed meanwhile.
 */
public final class TrackWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TrackWriter.class);
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final Duration SCRATCH_LIFE = Duration.ofMinutes(1);
  private static final int PAUSE_PER_ATTEMPT = 10;

  private final Epoch epoch;
  private final int track;
  private final WriterMetrics metrics;
  private final Session session;
  private final ChangeFeed feed;
  private final Thread thread;
  private final Set<Lane> parked = new HashSet<>();
  private Instant nextAttempt = Instant.MAX;
  private volatile boolean closed;

  private record Lane(String dataset, long generation) {}

  public TrackWriter(
      Database database,
      Cluster cluster,
      Epoch epoch,
      int track,
      MeterRegistry registry,
      Consumer<Throwable> onFailure) {
    this.epoch = epoch;
    this.track = track;
    metrics = new WriterMetrics(registry);
    session = database.connect();
    feed = new ChangeFeed(cluster, epoch, track);
    thread = new Thread(() -> run(onFailure), "sluice-writer-" + track);
    thread.setDaemon(true);
    thread.start();
  }

  /** Stops at once. A batch under way is rolled back, and is the next writer's first. */
  @Override
  public void close() {
    closed = true;
    feed.interrupt();
    session.abort();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(Consumer<Throwable> onFailure) {
    try (feed) {
      rewind();
      Instant nextDiscard = Instant.now().plus(SCRATCH_LIFE);
      while (!closed) {
        feed.open().ifPresent(this::write);
        if (Instant.now().isAfter(nextAttempt)) {
          rewind();
        }
        if (Instant.now().isAfter(nextDiscard)) {
          Scratch.discard(session);
          nextDiscard = Instant.now().plus(SCRATCH_LIFE);
        }
      }
    } catch (WakeupException e) {
      LOG.debug("The writer of track {} was closed", track, e);
    } catch (RuntimeException | Error e) {
      if (!closed) {
        onFailure.accept(e);
      }
    }
  }

  private void rewind() {
    parked.clear();
    nextAttempt = Instant.MAX;
    feed.seek(new Positions(session, epoch).all());
  }

  private void write(Plan plan) {
    Lane lane = new Lane(plan.definition().dataset(), plan.generation());
    if (parked.contains(lane)) {
      feed.drain(change -> {});
      return;
    }
    Instant start = Instant.now();
    try {
      new DeferredKey(session, lane.dataset).dropBefore(plan);
      BatchCommit commit = new BatchCommit(session, plan, feed);
      Optional<Receipt> receipt =
          session.atomically(
              () -> {
                Optional<Receipt> issued = commit.run();
                if (parked.isEmpty()) {
                  new Positions(session, epoch).advance(track, feed.offsets());
                }
                return issued;
              });
      receipt.ifPresent(
          issued ->
              metrics.committed(
                  plan, issued, commit.rejectsByCode(), Duration.between(start, Instant.now())));
    } catch (PostgresException e) {
      if (e.disconnected()) {
        throw e;
      }
      if (e.conflicted()) {
        LOG.info(
            "A batch of {} lost to another transaction, and is tried again: {}",
            lane.dataset,
            e.getMessage());
        rewind();
      } else {
        park(lane, plan, e.getMessage(), start);
      }
    } catch (RefusedException e) {
      park(lane, plan, e.getMessage(), start);
    }
  }

  private void park(Lane lane, Plan plan, String cause, Instant start) {
    feed.drain(change -> {});
    parked.add(lane);
    Duration pause =
        Duration.between(start, Instant.now()).multipliedBy(PAUSE_PER_ATTEMPT).plus(SHORTEST_PAUSE);
    nextAttempt =
        Collections.min(
            List.of(nextAttempt, Instant.now().plus(pause), Instant.now().plus(LONGEST_PAUSE)));
    metrics.parked(lane.dataset);
    Optional<Delivery> delivery =
        plan.action() instanceof Action.Load load
            ? Optional.of(load.arrival().delivery())
            : Optional.empty();
    new Datasets(session)
        .park(
            lane.dataset, lane.generation, new Datasets.Parked(delivery, cause, UUID.randomUUID()));
  }
}
