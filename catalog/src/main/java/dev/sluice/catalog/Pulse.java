package dev.sluice.catalog;

import dev.sluice.schemas.error.UnreachableException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows Postgres that this process runs, and ends all connections of the project's processes that
 * have stopped showing it. That makes every lock a lease: one that is paused or cut off loses its
 * locks and its open transactions, as one that is killed does.
 */
public final class Pulse implements AutoCloseable {
  /** How long a process may stand still before the others give it up. */
  public static final Duration PATIENCE = Duration.ofSeconds(15);

  private static final Logger LOG = LoggerFactory.getLogger(Pulse.class);
  private static final long BEAT_MILLIS = 1000;

  private final Database database;
  private final Duration patience;
  private final CountDownLatch closing = new CountDownLatch(1);

  /** Starts in the background, on behalf of all sessions of the database. */
  public Pulse(Database database, Duration patience) {
    this.database = database;
    this.patience = patience;
    Thread thread = new Thread(this::run, "sluice-pulse");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    closing.countDown();
  }

  private void run() {
    do {
      try (Session session = database.connect()) {
        Locks.tryShare(session, Locks.Purpose.PULSE);
        List<String> before = List.of();
        do {
          // Asked twice, since all look silent just after Postgres itself has stood still.
          List<String> now = silent(session);
          now.stream().filter(before::contains).forEach(process -> end(session, process));
          before = now;
        } while (rest());
      } catch (PostgresException | UnreachableException e) {
        LOG.debug("The pulse lost its connection", e);
      }
    } while (rest());
  }

  private List<String> silent(Session session) {
    return session.query(
        """
        SELECT application_name FROM pg_stat_activity
        WHERE pid = ANY (?) AND usename = session_user
          AND state_change < now() - ? * interval '1 millisecond'""",
        row -> row.getString(1),
        Locks.holders(session, Locks.Purpose.PULSE).stream().mapToInt(pid -> pid).toArray(),
        patience.toMillis());
  }

  private static void end(Session session, String process) {
    LOG.warn("Ending the connections of `{}`, which has stopped answering", process);
    session.query(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = ? AND usename = session_user",
        row -> true,
        process);
  }

  /** Returns false once closed. */
  private boolean rest() {
    try {
      return !closing.await(BEAT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      return false;
    }
  }
}
