package dev.sluice.builder.table;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;

/**
 * Temporary tables that a session uses again and again. To make and drop one in every commit of a
 * stream would take longer than the work on it, and bloat Postgres's catalogs.
 */
public final class Scratch {
  /** Nothing vacuums a temporary table, so beyond this size it starts afresh. */
  private static final long BLOATED_BYTES = 256 << 10;

  private Scratch() {}

  /**
   * Returns an empty table, which is the same one for the same arguments.
   *
   * @param use tells apart tables that are needed at once, or whose definition means other types
   * @param definition follows the name in {@code CREATE TABLE}
   */
  public static String empty(Session session, String use, String definition) {
    String table = "pg_temp.sluice_" + Names.digest(use + "\n" + definition);
    long bytes =
        session
            .first(
                "SELECT coalesce(pg_table_size(to_regclass(?)), -1)", row -> row.getLong(1), table)
            .orElseThrow();
    if (bytes < 0) {
      session.execute("CREATE TABLE " + table + " " + definition);
    } else {
      session.execute((bytes > BLOATED_BYTES ? "TRUNCATE " : "DELETE FROM ") + table);
    }
    return table;
  }

  /**
   * Drops all of a session's tables, between transactions. One that lives long has to now and then:
   * they take room, and keep Postgres from reusing old transaction ids.
   */
  public static void discard(Session session) {
    session.execute("DISCARD TEMP");
  }
}
