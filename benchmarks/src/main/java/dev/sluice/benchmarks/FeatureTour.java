package dev.sluice.benchmarks;

import static dev.sluice.benchmarks.SampleFiles.ALL;
import static dev.sluice.benchmarks.SampleFiles.COLUMNS;
import static dev.sluice.benchmarks.SampleFiles.TENTH;
import static dev.sluice.benchmarks.SampleFiles.TYPES;
import static dev.sluice.benchmarks.SluiceProject.SCHEMA;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Takes a new project through Sluice's features once, and times each step. */
final class FeatureTour {
  private static final String CORRECTED =
      "SELECT k, label, amount + (k % 20 = 0)::integer AS amount, day, area FROM sample";

  /** Last year, so that yearly snapshots always have two periods. */
  private final String period = Year.now(ZoneOffset.UTC).minusYears(1).toString();

  private final Database database;
  private final Supplier<SluiceProject> projects;
  private final SampleFiles files;
  private final Growth growth;

  /** The project before and after its settings are edited. */
  private enum Edition {
    FIRST("", "max: 0"),
    EDITED("snapshots: {every: year}", "");

    final String snapshots;
    final String rule;

    Edition(String snapshots, String rule) {
      this.snapshots = snapshots;
      this.rule = rule;
    }
  }

  FeatureTour(
      Database database, Supplier<SluiceProject> projects, SampleFiles files, Growth growth) {
    this.database = database;
    this.projects = projects;
    this.files = files;
    this.growth = growth;
  }

  void run() throws Exception {
    try (SluiceProject project = define(Edition.FIRST)) {
      project.serve();
      formats(project);
      http(project);
      corrections(project);
      reading(project);
    }
    try (SluiceProject project = define(Edition.EDITED)) {
      project.save();
      edits(project);
    }
  }

  private SluiceProject define(Edition edition) {
    SluiceProject project = projects.get();
    String columns = "columns: {" + TYPES + "}";
    for (String dataset : List.of("plain", "gzipped", "zipped", "listed", "workbook")) {
      project.define(dataset, "mode: append, " + columns);
    }
    project.define("places", "mode: append, columns: {" + TYPES + ", geometry: geometry}");
    project.define("daily", "mode: append, partition_by: {column: day, every: day}, " + columns);
    project.define("changed", "mode: mutation, mutation_key: k, " + columns);
    project.define(
        "keyed", "mode: replace, mutation_key: k, " + columns + ", " + edition.snapshots);
    project.define(
        "faulty",
        "mode: append, read: {max_errors: 1000000}, "
            + columns.replace("area: integer", "area: {type: integer, " + edition.rule + "}"));
    return project;
  }

  private void formats(SluiceProject project) throws Exception {
    deliver(project, "CSV", "plain", files.csv(ALL), ALL);
    deliver(project, "CSV in gzip", "gzipped", files.gzip(ALL), ALL);
    deliver(project, "CSV in zip", "zipped", files.zip(ALL), ALL);
    deliver(project, "CSV into 31 partitions", "daily", files.csv(ALL), ALL);
    deliver(project, "A JSON array", "listed", files.json(ALL), ALL);
    deliver(project, "xlsx (a tenth)", "workbook", files.xlsx(TENTH), TENTH);
    deliver(project, "GeoJSON (a tenth)", "places", files.geoJson(TENTH), TENTH);
  }

  private void http(SluiceProject project) throws Exception {
    String delivery = "keyed/deliveries?wait=true&period=" + period;
    post(
        project,
        "A keyed delivery over HTTP",
        delivery,
        List.of(BodyPublishers.ofFile(files.csv(ALL))));
    check("keyed", ALL);
    // At the largest size, one request could not hold them.
    List<BodyPublisher> parts = new ArrayList<>();
    for (int part = 0; part < 10; part++) {
      Path lines = files.jsonLines(TENTH + " AND k / 10 % 10 = " + part);
      parts.add(BodyPublishers.ofByteArray(Files.readAllBytes(lines)));
    }
    post(project, "Events over HTTP, in ten requests (a tenth)", "changed/events?wait=true", parts);
    check("changed", TENTH);
  }

  private void corrections(SluiceProject project) throws Exception {
    String file = files.csv(CORRECTED).toString();
    time(project, "`deliver --replace`", "deliver", "keyed", file, "--period", period, "--replace");
    check("keyed", CORRECTED);
    String passing = TENTH + " AND area = 0";
    deliver(project, "Rows that break a rule (a tenth)", "faulty", files.csv(TENTH), passing);
    time(project, "`rejects --csv` of those", "rejects", "faulty", "--csv");
  }

  private void reading(SluiceProject project) throws Exception {
    String file = files.csv(ALL).toString();
    time(project, "`check DATASET FILE`", "check", "keyed", file);
    time(project, "`status`", "status");
    time(project, "`stats` of a delivery", "stats", "keyed");
    time(project, "`sql --csv` of a table", "sql", "TABLE keyed", "--csv");
    String lines = files.fresh("exported.jsonl").toString();
    time(project, "`export` as JSON Lines", "export", "keyed", "-o", lines);
    String features = files.fresh("exported.geojson").toString();
    time(project, "`export` as GeoJSON (a tenth)", "export", "places", "-o", features);
  }

  private void edits(SluiceProject project) throws Exception {
    time(project, "`run` that adds two yearly snapshots", "run");
    check("keyed_snapshot", CORRECTED + ", generate_series(1, 2)");
    time(project, "`replay` (a tenth)", "replay", "faulty");
    check("faulty", TENTH);
    project.defineMart("totals", "SELECT area, day, sum(amount) FROM keyed GROUP BY area, day");
    time(project, "`run` that builds a summary", "run");
    project.defineMart("joined", "SELECT k, a.amount, b.label FROM keyed a JOIN plain b USING (k)");
    time(project, "`run` that builds a join", "run");
    project.defineMart("spots", "SELECT label, amount, geometry FROM places WHERE k % 100 = 0");
    project.run("run");
    String page = files.fresh("map.html").toString();
    time(project, "`map` (a hundredth)", "map", "spots", "--value", "amount", "-o", page);
    time(project, "`stats` of the join", "stats", "joined");
    time(project, "`recover`", "recover");
    time(project, "`verify`", "verify");
    time(project, "`drop`", "drop", "daily", "--yes");
    time(project, "`init`", "init", files.csv(ALL).toString(), "--force");
  }

  private void deliver(SluiceProject project, String title, String dataset, Path file, String rows)
      throws Exception {
    time(project, title, "deliver", dataset, file.toString(), "--period", period);
    check(dataset, rows);
  }

  private void time(SluiceProject project, String title, String command, String... arguments)
      throws Exception {
    database.settle();
    growth.time(title, () -> project.run(command, arguments));
  }

  private void post(SluiceProject project, String title, String path, List<BodyPublisher> bodies)
      throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(project.console().resolve("/v1/datasets/" + path));
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    database.settle();
    growth.time(
        title,
        () -> {
          for (BodyPublisher body : bodies) {
            HttpResponse<String> answer =
                client.send(request.POST(body).build(), BodyHandlers.ofString());
            if (answer.statusCode() != 200) {
              throw new IllegalStateException(path + " was answered with " + answer.body());
            }
          }
        });
  }

  private void check(String table, String rows) throws SQLException {
    database.checkSame("SELECT %s FROM %s.%s".formatted(COLUMNS, SCHEMA, table), rows);
  }
}
