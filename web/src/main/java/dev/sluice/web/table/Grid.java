package dev.sluice.web.table;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Session;
import dev.sluice.web.table.Relation.Field;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One page of rows, as text.
 *
 * @param more whether another page follows
 */
public record Grid(List<Field> fields, List<Row> rows, boolean more) {
  public static final int PAGE_ROWS = 50;
  private static final int CELL_CHARS = 300;

  /**
   * One row.
   *
   * @param key its key's values in full
   * @param follows whether it is shown beside an earlier version
   */
  public record Row(List<Cell> cells, List<String> key, boolean follows) {}

  /** A value, which is empty for NULL, and what it was in the earlier version. */
  public record Cell(
      Field field, Optional<String> text, boolean changed, Optional<String> before) {}

  /**
   * What to read. Conditions and order call the row {@code t}.
   *
   * @param earlier a query for the version to compare {@code t} with
   */
  record Query(
      List<Field> fields, List<Field> key, Sql from, String order, Optional<String> earlier) {}

  public Cell cell(Row row, String field) {
    return row.cells.stream()
        .filter(cell -> cell.field.name().equals(field))
        .findFirst()
        .orElseThrow();
  }

  /** Must run in a transaction. */
  static Grid read(Session session, Query query, int page) {
    if (query.order.isEmpty()) {
      // Then pages follow the order on disk, which these two would shuffle.
      session.execute(
          "SET LOCAL synchronize_seqscans = off; SET LOCAL max_parallel_workers_per_gather = 0");
    }
    String order = query.order.isEmpty() ? "" : " ORDER BY " + query.order;
    String columns =
        array(query.fields, field -> shown("t", field))
            + ", "
            + array(query.key, field -> "t." + field.sql());
    String comparison =
        query.earlier.isEmpty()
            ? ", false"
            : ", p._valid_from IS NOT NULL, "
                + array(query.fields, field -> shown("p", field))
                + ", "
                + array(
                    query.fields,
                    field -> "t.%1$s::text IS DISTINCT FROM p.%1$s::text".formatted(field.sql()));
    List<Row> rows =
        session.query(
            "SELECT %s%s FROM (SELECT t.* FROM %s%s LIMIT %d OFFSET %d) t %s%s"
                .formatted(
                    columns,
                    comparison,
                    query.from.text(),
                    order,
                    PAGE_ROWS + 1,
                    (long) page * PAGE_ROWS,
                    query.earlier.map("LEFT JOIN LATERAL (%s) p ON true"::formatted).orElse(""),
                    order),
            row -> row(query.fields, row),
            query.from.parameters().toArray());
    return new Grid(
        query.fields, rows.subList(0, Math.min(PAGE_ROWS, rows.size())), rows.size() > PAGE_ROWS);
  }

  static String order(List<Field> fields) {
    return fields.stream().map(field -> "t." + field.sql()).collect(joining(", "));
  }

  private static Row row(List<Field> fields, ResultSet row) throws SQLException {
    String[] now = texts(row, 1);
    boolean follows = row.getBoolean(3);
    String[] before = follows ? texts(row, 4) : now;
    String[] differs = follows ? texts(row, 5) : new String[now.length];
    return new Row(
        IntStream.range(0, now.length)
            .mapToObj(
                i ->
                    new Cell(fields.get(i), cut(now[i]), "true".equals(differs[i]), cut(before[i])))
            .toList(),
        Arrays.asList(texts(row, 2)),
        follows);
  }

  private static String[] texts(ResultSet row, int column) throws SQLException {
    return (String[]) row.getArray(column).getArray();
  }

  private static Optional<String> cut(@Nullable String text) {
    return Optional.ofNullable(text)
        .map(all -> all.codePointCount(0, all.length()) > CELL_CHARS ? all + "…" : all);
  }

  /** Postgres returns at most 1,664 columns, and a table may have nearly as many. */
  private static String array(List<Field> fields, Function<Field, String> item) {
    return fields.stream()
        .map(field -> "(" + item.apply(field) + ")::text")
        .collect(joining(", ", "ARRAY[", "]::text[]"));
  }

  private static String shown(String row, Field field) {
    String value = row + "." + field.sql();
    return field.kind() == Relation.Kind.BYTES
        ? "'(' || pg_size_pretty(length(%s::bytea)::bigint) || ')'".formatted(value)
        : "left(%s::text, %d)".formatted(value, CELL_CHARS + 1);
  }
}
