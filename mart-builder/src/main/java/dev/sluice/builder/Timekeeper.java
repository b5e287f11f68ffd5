package dev.sluice.builder;

import dev.sluice.builder.mart.Marts;
import dev.sluice.builder.period.Turnover;
import dev.sluice.builder.table.Scratch;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Locks;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.SluiceException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does, until it is closed, what no batch comes to set off. It refreshes the marts that are stale
 * or follow the clock, rebuilds those whose inputs have changed shape, and opens and expires
 * periods.
 */
final class Timekeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Timekeeper.class);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(1);

  private final Session session;
  private final Consumer<Throwable> onFailure;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          work -> {
            Thread made = new Thread(work, "sluice-timekeeper");
            made.setDaemon(true);
            return made;
          });

  Timekeeper(Database database, Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
    session = database.connect();
    Marts marts = new Marts(session);
    repeat(Duration.ofMillis(500), marts::refreshOverdue);
    repeat(Duration.ofSeconds(5), () -> duringSetup(marts::redeclare));
    repeat(
        Duration.ofSeconds(20),
        () -> duringSetup(() -> new Turnover(session).advance(Instant.now())));
    repeat(Duration.ofMinutes(1), () -> Scratch.discard(session));
  }

  /** Stops at once. What is under way is rolled back. */
  @Override
  public void close() {
    thread.shutdownNow();
    session.abort();
  }

  private void repeat(Duration pause, Runnable work) {
    runAfter(pause, pause, work);
  }

  private void runAfter(Duration delay, Duration pause, Runnable work) {
    var unused =
        thread.schedule(
            () -> runAfter(succeeds(work) ? pause : PAUSE_AFTER_FAILURE, pause, work),
            delay.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  private boolean succeeds(Runnable work) {
    try {
      work.run();
      return true;
    } catch (RuntimeException e) {
      if (thread.isShutdown()) {
        LOG.debug("The timekeeper was closed", e);
      } else if (e instanceof SluiceException
          || (e instanceof PostgresException failure && !failure.disconnected())) {
        LOG.warn("{}", e.getMessage());
      } else {
        onFailure.accept(e);
      }
      return false;
    }
  }

  /** A command that is declaring the project does the same work, and from newer settings. */
  private void duringSetup(Supplier<List<String>> work) {
    if (Locks.tryTake(session, Locks.Purpose.SETUP)) {
      try {
        work.get().forEach(LOG::info);
      } finally {
        Locks.release(session, Locks.Purpose.SETUP);
      }
    }
  }
}
