package dev.sluice.catalog.ledger;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Locks;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Makes the meta schema, and migrates one that an earlier release made. */
public final class LedgerSchema {
  private static final int VERSION = 1;
  private static final String HISTORY_TABLE = "migrations";

  private LedgerSchema() {}

  /** Tells whether the project has a ledger that this release can read as it stands. */
  public static boolean isCurrent(Session session) {
    String history = session.names().meta(HISTORY_TABLE);
    if (!session.holds("SELECT to_regclass(?) IS NOT NULL", history)) {
      return false;
    }
    int version =
        session
            .first(
                "SELECT max(version::int) FROM " + history + " WHERE success", row -> row.getInt(1))
            .orElse(0);
    if (version > VERSION) {
      throw new ConfigurationException(
          "Cannot use the schema %s: a newer release of Sluice wrote it (format %d; this one reads up to %d)"
              .formatted(session.names().metaSchema(), version, VERSION));
    }
    return version == VERSION;
  }

  public static void migrate(Database database, Session session) {
    if (isCurrent(session)) {
      return; // Flyway takes most of a second to find that out.
    }
    // Flyway's own lock does not cover the making of the schema.
    Locks.holding(
        session,
        Locks.Purpose.MIGRATION,
        () -> {
          try {
            Flyway.configure()
                .dataSource(database.dataSource())
                .schemas(database.names().metaSchema())
                .table(HISTORY_TABLE)
                .locations("classpath:dev/sluice/catalog/ledger/migrations")
                .load()
                .migrate();
          } catch (FlywayException e) {
            throw new ConfigurationException(
                "Cannot set up the schema %s: %s"
                    .formatted(database.names().metaSchema(), e.getMessage()),
                e);
          }
        });
  }
}
