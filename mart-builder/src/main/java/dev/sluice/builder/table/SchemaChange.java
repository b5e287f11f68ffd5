package dev.sluice.builder.table;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RefusedException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

/**
 * Runs DDL in a transaction of its own. A statement that waits for a lock blocks every later
 * reader, so it gives way after a moment, and the transaction starts over.
 */
public final class SchemaChange {
  /** How long a change keeps trying. */
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final Duration PAUSE = Duration.ofMillis(400);

  private final Session session;
  private final Duration patience;

  public SchemaChange(Session session, Duration patience) {
    this.session = session;
    this.patience = patience;
  }

  /**
   * Does the work whole or not at all.
   *
   * @param action completes "Cannot ..."
   * @param queue takes Sluice's own locks, for which it may wait long, since no reader needs them
   */
  public <T> T run(String action, Runnable queue, Supplier<T> work) {
    Instant deadline = null;
    while (true) {
      try {
        return session.atomically(
            () -> {
              queue.run();
              session.execute("SET LOCAL lock_timeout = '200ms'");
              return work.get();
            });
      } catch (PostgresException e) {
        if (!e.conflicted()) {
          throw refusal(action, e);
        }
        if (deadline == null) {
          deadline = Instant.now().plus(patience);
        }
        if (!Instant.now().isBefore(deadline)) {
          throw new RefusedException(
              "Cannot %s: another transaction has kept a table or view in use for over %d s. End it (pg_stat_activity shows it) and try again"
                  .formatted(action, patience.toSeconds()),
              e);
        }
        pause(e);
      }
    }
  }

  /**
   * Turns Postgres's refusal into the user's error. Conflicts and disconnects stay what they are.
   */
  public static RuntimeException refusal(String action, PostgresException failure) {
    if (!failure.refused()) {
      return failure;
    }
    String cause =
        failure
            .getMessage()
            .replace(
                "Use DROP ... CASCADE to drop the dependent objects too.",
                "Drop or change what depends on it first")
            .replace("\n", "; ");
    return new ConfigurationException("Cannot " + action + ": " + cause, failure);
  }

  private static void pause(PostgresException conflict) {
    try {
      Thread.sleep(PAUSE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw conflict;
    }
  }
}
