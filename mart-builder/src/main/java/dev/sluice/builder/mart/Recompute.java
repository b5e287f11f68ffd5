package dev.sluice.builder.mart;

import static java.util.stream.Collectors.joining;

import dev.sluice.builder.mart.plan.Catalog;
import dev.sluice.catalog.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The "replace" way: runs a whole query, and writes the difference from its table. */
final class Recompute {
  /**
   * Rows are compared by a digest of their text, which every type has, and equal rows are numbered
   * so that they pair off. A full join is never a nested loop, whatever the planner estimates.
   */
  private static final String DIFFERENCE =
      """
      WITH difference AS MATERIALIZED (
        SELECT place, fresh.n IS NOT NULL AS lacking, %1$s
        FROM (SELECT *, row_number() OVER (PARTITION BY digest%6$s) AS n
              FROM (SELECT *, sha256(textsend(ROW(%5$s)::text)) AS digest
                    FROM (SELECT %1$s FROM (
      %2$s
                    ) AS query (%1$s) OFFSET 0) AS query) AS query) AS fresh
        FULL JOIN (SELECT place, digest, row_number() OVER (PARTITION BY digest%6$s) AS n%7$s
              FROM (SELECT *, sha256(textsend(ROW(%5$s)::text)) AS digest
                    FROM (SELECT %3$s, ctid FROM %4$s) AS mart (%1$s, place)) AS mart) AS held
          ON (fresh.digest, fresh.n) = (held.digest, held.n)
        WHERE fresh.n IS NULL OR held.n IS NULL%8$s)
      """;

  /** The insert waits for the delete, or a user's unique index would refuse a changed row. */
  private static final String WRITE =
      """
      , removed AS (
        DELETE FROM %3$s WHERE ctid = ANY (ARRAY(SELECT place FROM difference WHERE NOT lacking)) RETURNING *),
      added AS (
        INSERT INTO %3$s (%2$s) SELECT %1$s FROM difference WHERE lacking AND (SELECT count(*) FROM removed) >= 0)%4$s
      SELECT count(*) FILTER (WHERE lacking), count(place) FROM difference""";

  private static final String COMPARE =
      """
      SELECT count(*) FILTER (WHERE lacking), count(place),
        (SELECT left(ROW(%1$s)::text, 200) FROM difference WHERE lacking LIMIT 1),
        (SELECT left(ROW(%2$s)::text, 200) FROM %3$s WHERE ctid = (SELECT min(place) FROM difference))
      FROM difference""";

  /** Whether two numbers differ by more than the order of their terms explains. */
  private static final String APART =
      " OR (c%1$d IS DISTINCT FROM h%1$d AND coalesce(NOT abs(c%1$d - h%1$d) <= %2$s * (1 + least(abs(c%1$d), abs(h%1$d))), true))";

  private final Session session;
  private final Catalog.Table table;
  private final String query;
  private final String names;
  private final String positions;

  private record Written(long added, long removed) {}

  Recompute(Session session, Catalog.Table table, String query) {
    this.session = session;
    this.table = table;
    this.query = query;
    names = table.columns().stream().map(Catalog.Column::name).collect(joining(", "));
    positions = list(IntStream.range(0, table.columns().size()));
  }

  /** Makes the table equal to the query, records the changes, and tells whether there were any. */
  boolean write(Deltas deltas) {
    String relation = table.relation();
    if (!session.holds("SELECT EXISTS (SELECT FROM " + table.sql() + ")")) {
      return deltas.write(
              Deltas.ADDED,
              "INSERT INTO " + table.sql() + " AS t SELECT * FROM (\n" + query + "\n) AS query",
              names,
              relation)
          > 0;
    }
    String kept =
        deltas
            .insert(
                relation,
                names,
                "SELECT %s, -1 FROM removed UNION ALL SELECT %s, 1 FROM difference WHERE lacking"
                    .formatted(names, positions))
            .map(insert -> ", kept AS (" + insert + ")")
            .orElse("");
    Written written =
        session.only(
            difference(List.of()) + WRITE.formatted(positions, names, table.sql(), kept),
            row -> new Written(row.getLong(1), row.getLong(2)));
    deltas.count(relation, Deltas.ADDED, written.added());
    deltas.count(relation, Deltas.REMOVED, written.removed());
    return written.added() + written.removed() > 0;
  }

  /**
   * Says in sentences how the table differs from the query.
   *
   * @param unsteady the positions of columns that depend on the order of rows. Fractions among them
   *     need only be close, and the others are left out
   */
  List<String> compare(List<Integer> unsteady) {
    return session.only(
        difference(unsteady) + COMPARE.formatted(positions, names, table.sql()),
        row -> {
          List<String> differences = new ArrayList<>();
          if (row.getLong(1) > 0) {
            differences.add(
                "rows of its query that it lacks: %d, such as %s"
                    .formatted(row.getLong(1), row.getString(3)));
          }
          if (row.getLong(2) > 0) {
            differences.add(
                "rows that its query does not give: %d, such as %s"
                    .formatted(row.getLong(2), row.getString(4)));
          }
          return differences;
        });
  }

  private String difference(List<Integer> unsteady) {
    List<Integer> fractions =
        unsteady.stream().filter(i -> type(i).matches("numeric.*|real|double precision")).toList();
    return DIFFERENCE.formatted(
        positions,
        query,
        names,
        table.sql(),
        list(IntStream.range(0, table.columns().size()).filter(i -> !unsteady.contains(i))),
        fractions.isEmpty() ? "" : " ORDER BY " + list(fractions.stream().mapToInt(i -> i)),
        fractions.stream().map(i -> ", c%d AS h%1$d".formatted(i)).collect(joining()),
        fractions.stream()
            .map(i -> APART.formatted(i, type(i).equals("real") ? "1e-3" : "1e-9"))
            .collect(joining()));
  }

  private String type(int position) {
    return table.columns().get(position).type();
  }

  private static String list(IntStream positions) {
    return positions.mapToObj(i -> "c" + i).collect(joining(", "));
  }
}
