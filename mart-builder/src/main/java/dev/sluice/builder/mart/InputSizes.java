package dev.sluice.builder.mart;

import dev.sluice.builder.table.Ownership;
import dev.sluice.catalog.Session;
import java.util.List;

/** What Postgres knows of the size of the tables that a mart reads. */
final class InputSizes {
  private static final long ALWAYS_WORTH_APPLYING = 2000;

  /** A change of more than this part of the rows takes longer to apply than the query does. */
  private static final int SHARE = 4;

  /**
   * Each of Sluice's tables with its partitions: its estimated rows, and whether it lacks
   * statistics or has doubled since. Autovacuum cannot see the rows of this transaction, comes too
   * late for the others, and passes over a partitioned table.
   */
  private static final String SURVEY =
      """
      SELECT relation, rows::bigint, pages > 0 AND (pages > 2 * known_pages OR known_rows > 2 * c.reltuples AND relkind = 'p'
          OR NOT EXISTS (SELECT FROM pg_stats WHERE schemaname = nspname AND tablename = relname))
      FROM unnest(?::text[]) relation JOIN pg_class c ON c.oid = to_regclass(relation)
      JOIN pg_namespace n ON n.oid = relnamespace,
      LATERAL (SELECT sum(pages) AS pages, sum(relpages) AS known_pages, sum(greatest(reltuples, 0)) AS known_rows,
          sum(pages * CASE WHEN relpages > 0 AND reltuples > 0 THEN reltuples / relpages ELSE 50 END) AS rows
        FROM pg_class part, LATERAL (SELECT pg_relation_size(part.oid) / current_setting('block_size')::int AS pages) size
        WHERE part.oid = ANY (c.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid))) AND relkind = 'r') parts
      WHERE EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND starts_with(conname, ?))""";

  private final Session session;
  private final Mart mart;

  private record Size(String table, long rows, boolean unknown) {}

  InputSizes(Session session, Mart mart) {
    this.session = session;
    this.mart = mart;
  }

  /** Has Postgres gather the statistics that it lacks. */
  void analyze() {
    survey().stream()
        .filter(Size::unknown)
        .forEach(size -> session.execute("ANALYZE (SKIP_LOCKED) " + size.table()));
  }

  /** Returns the most signed rows that are worth applying to the mart. */
  long capacity() {
    return Math.max(ALWAYS_WORTH_APPLYING, survey().stream().mapToLong(Size::rows).sum() / SHARE);
  }

  private List<Size> survey() {
    return session.query(
        SURVEY,
        row -> new Size(row.getString(1), row.getLong(2), row.getBoolean(3)),
        mart.analysis().relations().toArray(String[]::new),
        Ownership.PREFIX);
  }
}
