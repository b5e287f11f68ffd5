package dev.sluice.builder;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Epochs;
import dev.sluice.catalog.ledger.EventIds;
import dev.sluice.catalog.ledger.Receipts;
import dev.sluice.schemas.error.SluiceException;
import dev.sluice.schemas.error.UnreachableException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a project's pipeline, or a share of it, running in this process whenever its seat is free.
 * It follows the ledger to a new epoch, and starts over after a failure.
 */
public final class MartBuilder implements AutoCloseable {
  /** How long a sender may pause before its batch is discarded. */
  public static final Duration SILENCE = Duration.ofSeconds(30);

  private static final Logger LOG = LoggerFactory.getLogger(MartBuilder.class);
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);
  private static final int TICKS_PER_ROLL = 10;
  private static final int TICKS_PER_PURGE = 30;
  private static final int FAILURES_IN_A_ROW = 4;

  private final Setup setup;
  private final CountDownLatch closing = new CountDownLatch(1);
  private final Thread thread = new Thread(this::supervise, "sluice-builder");
  private final AtomicInteger failures = new AtomicInteger();
  private final Counter restarts;
  private volatile @Nullable Throwable lastFailure;
  private volatile boolean ready;

  /** What a builder works with. */
  public record Setup(
      Database database, Cluster cluster, Seat seat, Duration silence, MeterRegistry registry) {}

  /** Starts in the background. The ledger must have an epoch. */
  public MartBuilder(Setup setup) {
    this.setup = setup;
    restarts = setup.registry().counter("sluice.builder.failures");
    thread.setDaemon(true);
    thread.start();
  }

  /** Tells whether the pipeline runs here, or this builder stands by for another. */
  public boolean isReady() {
    return ready;
  }

  /** Throws if the pipeline keeps failing, so that nobody waits for it for ever. */
  public void checkHealth() {
    Throwable failure = lastFailure;
    if (failure != null && failures.get() >= FAILURES_IN_A_ROW) {
      Throwable cause = failure;
      while (!(cause instanceof SluiceException) && cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw cause instanceof SluiceException known
          ? known
          : new UnreachableException("The mart builder keeps failing: " + cause, failure);
    }
  }

  @Override
  public void close() {
    closing.countDown();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void supervise() {
    while (closing.getCount() > 0) {
      try (Session session = setup.database().connect()) {
        Optional<String> instance = awaitTurn(session);
        if (instance.isPresent()) {
          if (failures.get() > 0) {
            // The cause may be topics that no longer fit, and no command may come to notice.
            new Epochs(session, setup.cluster()).repair(LOG::warn);
          }
          Epochs.current(session).ifPresent(epoch -> run(session, epoch, instance.get()));
        }
      } catch (RuntimeException e) {
        failed(e);
      }
    }
  }

  private Optional<String> awaitTurn(Session session) {
    Optional<String> instance = setup.seat().take(session);
    while (instance.isEmpty() && pause(TICK)) {
      ready = true;
      instance = setup.seat().take(session);
    }
    ready = false;
    return instance;
  }

  private void run(Session session, Epoch epoch, String instance) {

    Optional<Throwable> failure;
    try (Pipeline pipeline = new Pipeline(setup, session, epoch, instance)) {
      pipeline.start();
      for (long tick = 1; pause(TICK) && pipeline.failure().isEmpty(); tick++) {
        if (!Epochs.current(session).equals(Optional.of(epoch))) {
          pipeline.abandon();
          return;
        }
        pipeline.followTracks();
        if (pipeline.isRunning()) {
          ready = true; // And it stays so through rebalances.
        }
        if (tick % TICKS_PER_ROLL == 0) {
          pipeline.callRoll();
        }

        if (tick % TICKS_PER_PURGE == 0) {
          pipeline.purge();
        }
        if (tick % (10 * TICKS_PER_PURGE) == 1 && pipeline.leads()) {
          new Receipts(session).prune();
          new EventIds(session).prune();
        }
        if (tick % (10 * TICKS_PER_PURGE) == 0) {
          failures.set(0);
        }
      }
      failure = pipeline.failure();
      if (failure.isEmpty()) {
        pipeline.purge();
      }
    } finally {
      ready = false;
    }
    failure.ifPresent(this::failed);
  }

  private void failed(Throwable cause) {
    LOG.warn("The mart builder starts over: {}", cause.toString());
    LOG.debug("The mart builder failed", cause);
    ready = false;
    lastFailure = cause;
    failures.incrementAndGet();
    restarts.increment();
    pause(PAUSE_AFTER_FAILURE);
  }

  /** Returns false if the builder was closed. */
  private boolean pause(Duration duration) {
    try {
      return !closing.await(duration.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      closing.countDown();
      return false;
    }
  }
}
