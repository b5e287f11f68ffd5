package dev.sluice.ingest.stream;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Locks;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.ingest.delivery.Outcome;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.publish.Pause;
import dev.sluice.ingest.publish.SpanLostException;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.error.SluiceException;
import dev.sluice.schemas.error.UnreachableException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs feeds side by side, each on a thread and a connection of its own. */
public final class Feeds implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Feeds.class);
  private static final long STANDBY_MILLIS = 100;
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(10);

  /** A span is lost now and then, but not so often within moments. */
  private static final int LOSSES_IN_A_ROW = 10;

  private final Database database;
  private final Function<Session, Courier> couriers;
  private final List<Feed> feeds;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "sluice-feed");
            thread.setDaemon(true);
            return thread;
          });
  private volatile boolean closed;

  public Feeds(Database database, Function<Session, Courier> couriers, List<Feed> feeds) {
    this.database = database;
    this.couriers = couriers;
    this.feeds = feeds;
  }

  /**
   * Brings every feed up to its present, or waits while another process does, and reports what each
   * dataset got. One that fails does not stop the others.
   *
   * @return the first failure that is no fault of the data
   */
  public Optional<SluiceException> catchUp(Session session, Consumer<Outcome> outcomes) {
    Map<String, Deliveries.Entry> before = new Deliveries(session).streams();
    List<CompletableFuture<Map<String, SluiceException>>> runs =
        feeds.stream()
            .map(feed -> CompletableFuture.supplyAsync(() -> catchUp(feed), threads))
            .toList();
    Map<String, SluiceException> failures = new LinkedHashMap<>();
    runs.forEach(run -> failures.putAll(run.join()));
    new Deliveries(session)
        .streams()
        .forEach(
            (dataset, now) -> {
              Counts counts =
                  now.counts()
                      .minus(
                          Optional.ofNullable(before.get(dataset))
                              .map(Deliveries.Entry::counts)
                              .orElse(Counts.NONE));
              if (!counts.equals(Counts.NONE)) {
                outcomes.accept(
                    new Outcome(
                        dataset,
                        now.delivery().name(),
                        new Receipt(
                            Receipt.Outcome.DONE,
                            List.of(),
                            counts,
                            Optional.of(Delivery.STREAM))));
              }
            });
    failures.forEach(
        (stream, failure) ->
            outcomes.accept(new Outcome(stream, "", Receipt.refused(describe(failure)))));
    return failures.values().stream()
        .filter(failure -> !(failure instanceof RefusedException))
        .findFirst();
  }

  /** Lets the feeds end, without waiting for them. What breaks them off from now on is no fault. */
  public void stop() {
    closed = true;
  }

  /** Reads every feed in the background until closed, standing by while another process does. */
  public void follow() {
    feeds.forEach(feed -> threads.execute(() -> follow(feed)));
  }

  @Override
  public void close() {
    stop();
    threads.shutdown();
    try {
      if (!threads.awaitTermination(TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS)) {
        threads.shutdownNow();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Map<String, SluiceException> catchUp(Feed feed) {
    try (Session session = database.connect()) {
      Streams streams = new Streams(session);
      Instant start = streams.now();
      Supplier<Map<String, SluiceException>> problems =
          () -> {
            Map<String, SluiceException> found = new LinkedHashMap<>();
            streams
                .problemsSince(
                    start, Stream.concat(Stream.of(feed.name()), feed.streams().stream()).toList())
                .forEach((stream, cause) -> found.put(stream, new RefusedException(cause)));
            return found;
          };
      noting(
          feed,
          session,
          () -> {
            BooleanSupplier reached = feed.present(session);
            drive(
                feed,
                session,
                reached,
                () -> reached.getAsBoolean() || problems.get().containsKey(feed.name()));
          });
      return problems.get();
    } catch (SluiceException e) {
      return Map.of(feed.name(), e);
    }
  }

  private void follow(Feed feed) {
    Duration pause = SHORTEST_PAUSE;
    while (!closed) {
      Instant start = Instant.now();
      try (Session session = database.connect()) {
        noting(feed, session, () -> drive(feed, session, () -> closed, () -> closed));
      } catch (RuntimeException e) {
        if (closed) {
          return;
        }
        pause = start.plus(LONGEST_PAUSE).isBefore(Instant.now()) ? SHORTEST_PAUSE : pause;
        LOG.warn(
            "{} stopped, and is tried again in {} s: {}",
            feed.name(),
            pause.toSeconds(),
            describe(e));
        LOG.debug("{} failed", feed.name(), e);
        for (Instant until = Instant.now().plus(pause);
            !closed && Instant.now().isBefore(until); ) {
          Pause.millis(STANDBY_MILLIS);
        }
        pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
      }
    }
  }

  /** The feed's lock ends with the session. */
  private void drive(
      Feed feed, Session session, BooleanSupplier stop, BooleanSupplier stopStandingBy) {
    while (!Locks.tryTake(session, Locks.Purpose.FEED, feed.name())) {
      if (stopStandingBy.getAsBoolean()) {
        return;
      }
      Pause.millis(STANDBY_MILLIS);
    }
    new Streams(session).clearProblem(feed.name());
    if (stop.getAsBoolean()) {
      return;
    }
    try (Courier courier = couriers.apply(session)) {
      for (int losses = 0; !stop.getAsBoolean(); ) {
        Instant start = Instant.now();
        try {
          feed.read(courier, stop);
        } catch (SpanLostException e) {
          losses = start.plus(LONGEST_PAUSE).isBefore(Instant.now()) ? 0 : losses + 1;
          if (losses == LOSSES_IN_A_ROW) {
            throw new UnreachableException(
                "Cannot get " + feed.name() + " through: " + e.getMessage(), e);
          }
        }
      }
    }
  }

  /** Only the holder of the feed's lock notes a failure, or the note could outlast its cause. */
  private void noting(Feed feed, Session session, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException failure) {
      try {
        if (!closed && Locks.tryTake(session, Locks.Purpose.FEED, feed.name())) {
          new Streams(session).note(feed.name(), describe(failure));
        }
      } catch (PostgresException | SluiceException e) {
        LOG.debug("Could not note the failure of {}", feed.name(), e);
      }
      throw failure;
    }
  }

  private static String describe(RuntimeException failure) {
    return failure instanceof SluiceException
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }
}
