package dev.sluice.catalog.statistics;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Has Postgres measure a table as it stands. Nothing is estimated. */
final class TableScan {
  private static final Set<String> NUMBERS =
      Set.of("int2", "int4", "int8", "numeric", "float4", "float8");
  private static final Set<String> TIMES =
      Set.of("date", "time", "timestamp", "timestamptz", "interval");
  private static final Set<String> TEXTS =
      Set.of("text", "varchar", "bpchar", "name", "bool", "uuid");

  private final Session session;
  private final String name;
  private final String table;

  private record TypedColumn(String name, String type) {}

  TableScan(Session session, String name) {
    this.session = session;
    this.name = name;
    this.table = session.names().table(name);
  }

  Profile profile(int maxCategories) {
    return session.atomically(
        () -> {
          // Every column is measured in the same state of the table.
          session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
          Map<String, ColumnStatistics> columns = new LinkedHashMap<>();
          columns().forEach(column -> columns.put(column.name(), measure(column, maxCategories)));
          return new Profile(name, Collections.unmodifiableMap(columns));
        });
  }

  private List<TypedColumn> columns() {
    List<TypedColumn> columns =
        session.query(
            """
            SELECT attname, typname FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
            WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped ORDER BY attnum""",
            row -> new TypedColumn(row.getString(1), row.getString(2)),
            table);
    if (columns.isEmpty()) {
      throw new ConfigurationException(
          "Cannot find the table '%s'; `sluice status` lists the datasets and marts, and `sluice run` makes them"
              .formatted(name));
    }
    return columns;
  }

  private ColumnStatistics measure(TypedColumn column, int maxCategories) {
    boolean number = NUMBERS.contains(column.type());
    boolean typed = number || TIMES.contains(column.type());
    String value =
        (typed ? "%s" : "nullif(%s::text, '') COLLATE \"C\"").formatted(Names.quote(column.name()));
    String values = "(SELECT %s AS v FROM %s) cells".formatted(value, table);
    List<ColumnStatistics.Frequency> frequencies =
        session.query(
            "SELECT v::text, count(*) FROM " + values + " WHERE v IS NOT NULL GROUP BY v LIMIT ?",
            row -> new ColumnStatistics.Frequency(row.getString(1), row.getLong(2)),
            maxCategories + 1);
    return session
        .first(
            "SELECT count(v), count(*) - count(v), %s, %s, count(DISTINCT v) FROM %s"
                .formatted(
                    typed || TEXTS.contains(column.type())
                        ? "min(v)::text, max(v)::text"
                        : "NULL, NULL",
                    number
                        ? "avg(v), stddev_samp(v), percentile_cont(0.5) WITHIN GROUP (ORDER BY v)"
                        : "NULL, NULL, NULL",
                    values),
            row ->
                new ColumnStatistics(
                    row.getLong(1),
                    row.getLong(2),
                    Optional.ofNullable(row.getString(3)),
                    Optional.ofNullable(row.getString(4)),
                    number(row, 5),
                    number(row, 6),
                    number(row, 7),
                    false,
                    row.getLong(8),
                    false,
                    frequencies.size() > maxCategories ? List.of() : frequencies))
        .orElseThrow();
  }

  private static Optional<Double> number(ResultSet row, int index) throws SQLException {
    return Optional.ofNullable(row.getString(index)).map(Double::valueOf);
  }
}
