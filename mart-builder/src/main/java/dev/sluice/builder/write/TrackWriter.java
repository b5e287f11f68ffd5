package dev.sluice.builder.write;

import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.plan.Standing;
import dev.sluice.builder.table.Scratch;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Locks;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Positions;
import dev.sluice.schemas.batch.Delivery;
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
 * Commits the batches of one track, in order, until it is closed or the next writer of that track
 * ends its connection.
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
  private final Set<String> parkedStreams = new HashSet<>();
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

  public boolean isAlive() {
    return thread.isAlive();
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
      Locks.seize(session, Locks.Purpose.WRITER, Integer.toString(track));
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
    parkedStreams.clear();
    nextAttempt = Instant.MAX;
    feed.seek(new Positions(session, epoch).all());
  }

  private void write(Plan plan) {
    if (lanes(plan).stream().anyMatch(parked::contains)
        || plan.bundle().filter(span -> parkedStreams.contains(span.stream())).isPresent()) {
      passOver(plan);
      return;
    }
    Instant start = Instant.now();
    try {
      plan.standings().stream()
          .filter(Standing::bulk)
          .forEach(bulk -> new DeferredKey(session, bulk.dataset()).drop());
      session
          .atomically(
              () -> {
                List<Transaction.Done> done = new Transaction(session, plan, feed).run();
                if (parked.isEmpty()) {
                  new Positions(session, epoch).advance(track, feed.offsets());
                }
                return done;
              })
          .forEach(batch -> metrics.committed(batch, Duration.between(start, Instant.now())));
    } catch (PostgresException e) {
      if (e.disconnected()) {
        throw e;
      }
      if (e.conflicted()) {
        LOG.info(
            "A batch of {} lost to another transaction, and is tried again: {}",
            plan.definition().dataset(),
            e.getMessage());
        rewind();
      } else {
        park(plan, e.getMessage(), start);
      }
    } catch (RefusedException e) {
      park(plan, e.getMessage(), start);
    }
  }

  private static List<Lane> lanes(Plan plan) {
    return plan.standings().stream()
        .map(part -> new Lane(part.dataset(), part.generation()))
        .toList();
  }

  /** All that follows in the batch's lanes, and in its stream, has to wait with it. */
  private void passOver(Plan plan) {
    feed.skip();
    parked.addAll(lanes(plan));
    plan.bundle().ifPresent(span -> parkedStreams.add(span.stream()));
  }

  private void park(Plan plan, String cause, Instant start) {
    passOver(plan);
    Duration pause =
        Duration.between(start, Instant.now()).multipliedBy(PAUSE_PER_ATTEMPT).plus(SHORTEST_PAUSE);
    nextAttempt =
        Collections.min(
            List.of(nextAttempt, Instant.now().plus(pause), Instant.now().plus(LONGEST_PAUSE)));
    Optional<Delivery> delivery =
        plan.action()
            .subject()
            .filter(subject -> plan.action() instanceof Action.Load || subject.streaming());
    for (Lane lane : lanes(plan)) {
      metrics.parked(lane.dataset);
      new Datasets(session)
          .park(
              lane.dataset,
              lane.generation,
              new Datasets.Parked(delivery, cause, UUID.randomUUID()));
    }
  }
}
