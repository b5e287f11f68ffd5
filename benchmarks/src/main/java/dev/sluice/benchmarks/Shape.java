package dev.sluice.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A kind of input that differs from the main workload. No two of its rows are equal.
 *
 * @param divisor how many times fewer rows it has than the others
 * @param deliveries how many files there are, of which the last is timed
 */
record Shape(String title, int divisor, int deliveries, String settings, List<Column> columns) {
  /**
   * The value is SQL over the row's number {@code g}, the rows {@code n} and the file {@code d}.
   */
  record Column(String name, String type, String value) {}

  private static final String TABLE = "mode: replace, mutation_key: k";
  private static final String CHANGES = "mode: mutation, mutation_key: k, time: at";
  private static final Column NUMBER = new Column("k", "bigint", "g");

  static final List<Shape> ALL =
      List.of(
          narrow("`append`", 1, "mode: append", NUMBER),
          narrow("Text keys", 1, TABLE, new Column("k", "text", "'Ærø/' || md5(g::text)")),
          narrow(
              "Keys of three columns",
              1,
              "mode: replace, mutation_key: [k, day, code]",
              new Column("k", "integer", "g % 3"),
              new Column("day", "date", "date '2020-01-01' + g / 300"),
              new Column("code", "text", "'c' || g % 300")),
          narrow("All rows changed", 2, TABLE, NUMBER),
          narrow(
              "100 versions of each key", 1, CHANGES, new Column("k", "bigint", "g % (n / 100)")),
          narrow(
              "Skewed keys: one has a tenth of the rows",
              1,
              CHANGES,
              new Column(
                  "k", "bigint", "CASE WHEN g % 10 = 0 THEN 0 ELSE floor(n ^ random()) END")),
          new Shape(
              "100 columns",
              10,
              1,
              TABLE,
              Stream.concat(
                      Stream.of(NUMBER),
                      IntStream.range(1, 100)
                          .mapToObj(i -> new Column("c" + i, "integer", "random() * 1e6")))
                  .toList()),
          new Shape(
              "Texts of 10 kB",
              100,
              1,
              TABLE,
              List.of(
                  NUMBER,
                  new Column(
                      "body",
                      "text",
                      "(SELECT string_agg(md5(g || '/' || i), E',\\n') FROM generate_series(1, 300) i)"))));

  String eachColumn(Function<Column, String> item) {
    return columns.stream().map(item).collect(joining(", "));
  }

  String yaml() {
    return "%s, columns: {%s}"
        .formatted(settings, eachColumn(column -> column.name + ": " + column.type));
  }

  /** Returns the query of one file, whose rows are in random order. */
  String query(long rows, int delivery) {
    return "SELECT %s FROM (SELECT %d n, %d d) p, generate_series(1, n) g ORDER BY random()"
        .formatted(
            eachColumn(
                column -> "(%s)::%s AS %s".formatted(column.value, column.type, column.name)),
            rows,
            delivery);
  }

  /** Returns the relation that must hold every row that was delivered. */
  String everyRow(String dataset) {
    return dataset + (settings.contains("append") ? "" : "_history");
  }

  private static Shape narrow(String title, int deliveries, String settings, Column... key) {
    Stream<Column> rest =
        Stream.of(
            new Column("at", "timestamptz", "timestamptz '2024-01-01' + g * interval '1 s'"),
            new Column("label", "text", "md5(g || '/' || d)"),
            new Column("amount", "numeric", "round(random()::numeric * 1000, 2)"),
            new Column("open", "boolean", "random() < 0.5"));
    return new Shape(title, 1, deliveries, settings, Stream.concat(Stream.of(key), rest).toList());
  }
}
