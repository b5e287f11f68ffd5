package dev.sluice.builder.mart;

import static java.util.stream.Collectors.joining;

import dev.sluice.builder.table.TableColumn;
import dev.sluice.catalog.Session;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The "replace" way: runs a mart's whole query, and writes the difference from its table. */
final class Recompute {
  /**
   * Rows are compared by a digest of their text, which every type has, and equal rows are numbered
   * so that they pair off. A full join is never a nested loop, whatever the planner estimates.
   */
  private static final String DIFFERENCE =
      """
      WITH difference AS MATERIALIZED (
        SELECT place, %1$s
        FROM (SELECT *, row_number() OVER (PARTITION BY digest) AS n
              FROM (SELECT *, sha256(textsend(ROW(%1$s)::text)) AS digest
                    FROM (SELECT %1$s FROM (
      %2$s
                    ) AS query (%1$s) OFFSET 0) AS query) AS query) AS fresh
        FULL JOIN (SELECT *, row_number() OVER (PARTITION BY digest) AS n
                   FROM (SELECT ctid AS place, sha256(textsend(ROW(%3$s)::text)) AS digest FROM %4$s) AS mart) AS held
          ON (fresh.digest, fresh.n) = (held.digest, held.n)
        WHERE fresh.n IS NULL OR held.n IS NULL)
      """;

  /** The insert waits for the delete, or a user's unique index would refuse a changed row. */
  private static final String WRITE =
      """
      , removed AS (
        DELETE FROM %4$s WHERE ctid = ANY (ARRAY(SELECT place FROM difference WHERE place IS NOT NULL)) RETURNING 1),
      added AS (
        INSERT INTO %4$s (%3$s) SELECT %1$s FROM difference
        WHERE place IS NULL AND (SELECT count(*) FROM removed) >= 0)
      SELECT count(*) FROM difference""";

  private static final String COMPARE =
      """
      SELECT count(*) FILTER (WHERE place IS NULL), count(place),
             (SELECT left(ROW(%1$s)::text, 200) FROM difference WHERE place IS NULL LIMIT 1),
             (SELECT left(ROW(%3$s)::text, 200) FROM %4$s WHERE ctid = (SELECT min(place) FROM difference))
      FROM difference""";

  private final Session session;
  private final Mart mart;
  private final String table;

  Recompute(Session session, Mart mart) {
    this.session = session;
    this.mart = mart;
    this.table = session.names().table(mart.name());
  }

  /** Makes the table equal to the query, and tells whether any row changed. */
  boolean write() {
    if (!session.holds("SELECT EXISTS (SELECT FROM " + table + ")")) {
      return session.execute(
              "INSERT INTO " + table + " SELECT * FROM (\n" + mart.query() + "\n) AS query")
          > 0;
    }
    return run(DIFFERENCE + WRITE, row -> row.getLong(1) > 0);
  }

  /** Says in sentences how the table differs from the query. */
  List<String> compare() {
    return run(
        DIFFERENCE + COMPARE,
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

  /** Runs without parameters, since a question mark in the query is an operator. */
  private <T> T run(String template, Session.RowMapper<T> mapper) {
    List<TableColumn> columns = mart.analysis().columns();
    String sql =
        template.formatted(
            IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).collect(joining(", ")),
            mart.query(),
            columns.stream().map(TableColumn::quoted).collect(joining(", ")),
            table);
    return session.call(
        jdbc -> {
          try (Statement statement = jdbc.createStatement()) {
            statement.setEscapeProcessing(false);
            try (ResultSet row = statement.executeQuery(sql)) {
              row.next();
              return mapper.map(row);
            }
          }
        });
  }
}
