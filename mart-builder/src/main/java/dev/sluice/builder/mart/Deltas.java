package dev.sluice.builder.mart;

import dev.sluice.builder.mart.plan.Signed;
import dev.sluice.catalog.Session;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The signed changes of one transaction, from which marts are maintained.
 *
 * <p>A relation is named as in the project's schema, without quotes: {@code d}, {@code d_history},
 * {@code d_snapshot}, or a mart. Whoever changes one tells this object of every change, and hands
 * it to {@link Marts#refresh(String, Deltas)} before the commit. A relation that it has not heard
 * of counts as unchanged. Rows are kept only if a mart wants them and they are few beside the
 * relation's; otherwise the relation counts as changed in unknown rows, and its marts, including
 * one that is declared meanwhile, are recomputed.
 */
public final class Deltas {
  public static final int ADDED = 1;
  public static final int REMOVED = -1;

  private static final long ALWAYS_WORTH_KEEPING = 2000;

  /** A quarter of the rows of a table, of its partitions, or of the tables under a view. */
  private static final String SHARE =
      """
      SELECT (SELECT coalesce(sum(reltuples), 0)::bigint / 4 FROM pg_class WHERE relkind = 'r' AND oid = ANY (ARRAY(
                SELECT id UNION SELECT relid FROM pg_partition_tree(id)
                UNION SELECT refobjid FROM pg_rewrite r JOIN pg_depend ON (classid, objid) = (r.tableoid, r.oid)
                      WHERE ev_class = id)::oid[]))
      FROM to_regclass(?) id WHERE EXISTS (SELECT FROM %s WHERE ? = ANY (follows))""";

  private final Session session;
  private final Map<String, Long> limits = new HashMap<>();
  private final Map<String, String> tables = new HashMap<>();
  private final Map<String, Long> counts = new HashMap<>();
  private final Set<String> unknown = new HashSet<>();

  public Deltas(Session session) {
    this.session = session;
  }

  /** Keeps all the relation's rows, however many, and whether or not a mart wants them. */
  public void require(String relation) {
    limits.put(relation, Long.MAX_VALUE);
  }

  /** Tells whether so many more signed rows of the relation would be kept. */
  public boolean wants(String relation, long rows) {
    return !unknown.contains(relation)
        && counts.getOrDefault(relation, 0L) + rows
            <= limits.computeIfAbsent(relation, this::limit);
  }

  /** Notes that the relation has changed, in rows that are not told. */
  public void unknown(String relation) {
    unknown.add(relation);
  }

  /**
   * Runs an INSERT or a DELETE, records its rows, and returns their number.
   *
   * @param statement calls its target {@code t}, and has no WITH or RETURNING of its own
   * @param columns quoted and separated by commas; the relations' other columns are taken as NULL
   * @param relations those that gain or lose the rows
   */
  public long write(int sign, String statement, String columns, String... relations) {
    StringBuilder inserts = new StringBuilder();
    for (int i = 0; i < relations.length; i++) {
      if (wants(relations[i], 1)) {
        inserts.append(
            ", kept%d AS (%s)".formatted(i, insert(relations[i], sign, columns, "written")));
      }
    }
    long rows =
        inserts.isEmpty()
            ? session.execute(statement)
            : session.count(
                "WITH written AS (%s RETURNING t.*)%s SELECT count(*) FROM written"
                    .formatted(statement, inserts));
    for (String relation : relations) {
      count(relation, rows);
    }
    return rows;
  }

  /**
   * Records rows that are written by other means. An update is the old row removed and the new one
   * added.
   *
   * @param query yields the columns by name; it is run only if its rows are wanted
   */
  public void record(int sign, String query, String columns, String... relations) {
    for (String relation : relations) {
      if (wants(relation, 1)) {
        count(
            relation, session.execute(insert(relation, sign, columns, "(" + query + ") written")));
      } else {
        unknown(relation);
      }
    }
  }

  public boolean isUnknown(String relation) {
    return unknown.contains(relation);
  }

  /** Returns the table of a relation's columns and a sign, if any row has been recorded. */
  public Optional<String> recorded(String relation) {
    return counts.containsKey(relation) ? Optional.of(table(relation)) : Optional.empty();
  }

  private String insert(String relation, int sign, String columns, String source) {
    return "INSERT INTO %s (%s, %s) SELECT %2$s, %d FROM %s"
        .formatted(table(relation), columns, Signed.SIGN, sign, source);
  }

  private void count(String relation, long rows) {
    if (rows == 0) {
      return;
    }
    if (wants(relation, rows)) {
      counts.merge(relation, rows, Long::sum);
    } else {
      unknown(relation);
    }
  }

  private String table(String relation) {
    String table = tables.get(relation);
    if (table == null) {
      table = "pg_temp.sluice_delta_" + tables.size();
      session.execute(
          "CREATE TEMPORARY TABLE %s ON COMMIT DROP AS SELECT *, 0 AS %s FROM %s WITH NO DATA"
              .formatted(table, Signed.SIGN, session.names().table(relation)));
      tables.put(relation, table);
    }
    return table;
  }

  private long limit(String relation) {
    return session
        .first(
            SHARE.formatted(session.names().meta("marts")),
            row -> Math.max(ALWAYS_WORTH_KEEPING, row.getLong(1)),
            session.names().table(relation),
            relation)
        .orElse(0L);
  }
}
