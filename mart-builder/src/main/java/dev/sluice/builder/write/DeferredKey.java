package dev.sluice.builder.write;

import dev.sluice.catalog.Locks;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.project.Definition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Builds the primary key of an empty table after its first large load, which takes a third less
 * time than keeping it up to date row by row. Readers are never held up for longer than a moment.
 */
final class DeferredKey {
  private static final Logger LOG = LoggerFactory.getLogger(DeferredKey.class);
  private static final String BRIEFLY = "SET LOCAL lock_timeout = '200ms'; ";

  private final Session session;
  private final String dataset;
  private final String table;
  private final String key;

  DeferredKey(Session session, String dataset) {
    this.session = session;
    this.dataset = dataset;
    table = session.names().table(dataset);
    key = session.names().primaryKey(dataset);
  }

  /**
   * Drops the key, in a transaction of its own, if that pays and nothing of the user's rests on it.
   */
  void drop() {
    tryTo(
        "drop",
        () -> {
          if (new Datasets(session).lock(dataset).isPresent()
              && session.count("SELECT count(*) FROM (SELECT FROM " + table + " LIMIT 1) one") == 0
              && session.holds(
                  "SELECT true FROM pg_index WHERE indrelid = ?::regclass AND indisprimary AND NOT indisclustered AND NOT indisreplident",
                  table)) {
            session.execute(BRIEFLY + "ALTER TABLE " + table + " DROP CONSTRAINT " + key);
          }
        });
  }

  /**
   * Gives the table its key if it lacks it. Every batch does, so that a failed load leaves no gap.
   */
  void restore(Definition definition) {
    if (!definition.keyed()
        || session.holds(
            "SELECT to_regclass(?) IS NULL OR EXISTS (SELECT FROM pg_index WHERE indrelid = to_regclass(?) AND indisprimary)",
            table,
            table)) {
      return;
    }
    session.execute(
        "CREATE UNIQUE INDEX IF NOT EXISTS "
            + key
            + " ON "
            + table
            + " ("
            + Names.list(definition.keyFields())
            + ")");
    // Whoever refreshes marts may read the table, so their lock comes first.
    Locks.holdUntilCommit(session, Locks.Purpose.MARTS);
    tryTo(
        "declare",
        () ->
            session.execute(
                BRIEFLY
                    + "ALTER TABLE "
                    + table
                    + " ADD PRIMARY KEY USING INDEX "
                    + key
                    + "; RESET lock_timeout"));
  }

  /**
   * A reader's open transaction or a foreign key may stand in the way; the load does not depend on
   * it.
   */
  private void tryTo(String verb, Runnable work) {
    try {
      session.atomically(work);
    } catch (PostgresException e) {
      if (e.disconnected()) {
        throw e;
      }
      LOG.debug("Could not {} the primary key of {}: {}", verb, dataset, e.getMessage());
    }
  }
}
