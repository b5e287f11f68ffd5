package dev.sluice.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Loads generated files in several ways by turns, and words the times as rows of a table. */
final class FileLoads {
  private final Database database;
  private final SluiceProject project;
  private final Benchmark common;
  private int deliveries;

  private interface Loading {
    Duration load(GeneratedFile file) throws Exception;
  }

  private record Way(String title, String extension, Loading loading) {}

  /** Defines the datasets. */
  FileLoads(Database database, SluiceProject project, Benchmark common) {
    this.database = database;
    this.project = project;
    this.common = common;
    define("payroll", FileColumn.PAYROLL, "");
    define("unmeasured", FileColumn.PAYROLL, "statistics: false");
    define("requests", FileColumn.REQUESTS, "");
    define("logged", FileColumn.REQUESTS, "read: {pattern: common}");
  }

  String againstCopy(long rows) throws Exception {
    Way measured = sluice("CSV of 30 columns, with rules and statistics", "payroll", "csv");
    Way unmeasured = sluice("the same without statistics", "unmeasured", "csv");
    Way copy = new Way("`COPY`", "csv", this::copy);
    Map<Way, Times> times = race(FileColumn.PAYROLL, rows, List.of(copy, measured, unmeasured));
    double share =
        1
            - requireNonNull(times.get(unmeasured)).median()
                / requireNonNull(times.get(measured)).median();
    return line(measured, copy, rows, times)
        + line(measured, unmeasured, rows, times)
            .replaceFirst(
                "\\|\n", String.format(Locale.ROOT, "(%.0f%% of the load) |\n", 100 * share));
  }

  String jsonAgainstCsv(long rows) throws Exception {
    return againstCsv(
        FileColumn.PAYROLL,
        rows,
        sluice("JSON Lines of 30 columns", "payroll", "jsonl"),
        "payroll");
  }

  String logAgainstCsv(long rows) throws Exception {
    return againstCsv(
        FileColumn.REQUESTS, rows, sluice("A web server's log", "logged", "log"), "requests");
  }

  private String againstCsv(List<FileColumn> columns, long rows, Way way, String dataset)
      throws Exception {
    Way csv = sluice("the same rows as CSV", dataset, "csv");
    return line(way, csv, rows, race(columns, rows, List.of(csv, way)));
  }

  private Map<Way, Times> race(List<FileColumn> columns, long rows, List<Way> ways)
      throws Exception {
    rounds(columns, Math.min(rows, Benchmark.WARM_UP_ROWS), ways, 1);
    return rounds(columns, rows, ways, common.runs);
  }

  private Map<Way, Times> rounds(List<FileColumn> columns, long rows, List<Way> ways, int rounds)
      throws Exception {
    Map<String, GeneratedFile> files = new HashMap<>();
    for (String extension : ways.stream().map(Way::extension).distinct().toList()) {
      files.put(
          extension,
          GeneratedFile.write(
              common.work.resolve("rows." + extension), columns, common.seed, rows));
    }
    Map<Way, Times> times = new HashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (Way way : ways) {
        database.settle();
        Duration time = way.loading().load(requireNonNull(files.get(way.extension())));
        System.err.printf("%d rows, %s: %d ms%n", rows, way.title(), time.toMillis());
        times.computeIfAbsent(way, unused -> new Times()).add(time);
      }
    }
    for (GeneratedFile file : files.values()) {
      Files.delete(file.path());
    }
    return times;
  }

  private Duration copy(GeneratedFile file) throws Exception {
    database.execute(
        "CREATE TABLE copied ("
            + file.eachColumn(column -> column.name() + " " + column.type())
            + ")");
    Duration time =
        Stopwatch.time(
            () -> database.copy(file.path(), "copied", file.eachColumn(FileColumn::name)));
    database.check("copied", file.eachColumn(FileColumn::asText), file.digest());
    database.execute("DROP TABLE copied");
    return time;
  }

  private Way sluice(String title, String dataset, String extension) {
    return new Way(title, extension, file -> deliver(dataset, file));
  }

  private Duration deliver(String dataset, GeneratedFile file) throws Exception {
    String period = LocalDate.of(2025, 1, 1).plusDays(deliveries++).toString();
    Duration time =
        Stopwatch.time(
            () -> project.run("deliver", dataset, file.path().toString(), "--period", period));
    String table = SluiceProject.SCHEMA + "." + dataset;
    database.check(table, file.eachColumn(FileColumn::asText), file.digest());
    database.checkSame(
        """
        SELECT count(*) FROM %1$s_meta.statistics s JOIN %1$s_meta.deliveries d ON (d.dataset, d.id) = (s.dataset, s.delivery_id)
        WHERE delivery = '%2$s' AND (figures->'count')::bigint + (figures->'missing')::bigint = %3$d"""
            .formatted(SluiceProject.SCHEMA, period, file.digest().rows()),
        "SELECT " + (dataset.equals("unmeasured") ? 0 : file.columns().size()));
    database.execute("TRUNCATE " + table);
    return time;
  }

  private void define(String dataset, List<FileColumn> columns, String more) {
    project.define(
        dataset,
        "mode: append, columns: {%s}, %s"
            .formatted(columns.stream().map(FileColumn::yaml).collect(joining(", ")), more));
  }

  private static String line(Way way, Way base, long rows, Map<Way, Times> times) {
    Times own = requireNonNull(times.get(way));
    Times other = requireNonNull(times.get(base));
    return String.format(
        Locale.ROOT,
        "| %s | %,d | %s | %s | %s | %.2f |\n",
        way.title(),
        rows,
        own.describe(),
        base.title(),
        other.describe(),
        own.median() / other.median());
  }
}
