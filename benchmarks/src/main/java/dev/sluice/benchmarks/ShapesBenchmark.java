package dev.sluice.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Looks for work that grows faster than its input, by timing it at two sizes. */
@Command(
    name = "shapes",
    showDefaultValues = true,
    description = "Times unusual inputs, each at a tenth of its size and at all of it")
final class ShapesBenchmark implements Callable<Integer> {
  private static final int MIN_ROWS = 1000;

  @Option(names = "--rows", description = "Rows of the larger size")
  private long rows = 1_000_000;

  @Option(names = "--only", description = "A part of the titles to run")
  private String only = "";

  @ParentCommand @Nullable Benchmark parent;

  private final Growth growth = new Growth();

  @Override
  public Integer call() throws Exception {
    Benchmark common = requireNonNull(parent);
    if (rows < MIN_ROWS) {
      System.err.println("--rows must be at least " + MIN_ROWS);
      return CommandLine.ExitCode.USAGE;
    }
    try (EmbeddedPostgres postgres = EmbeddedPostgres.join(common.work.resolve("servers"));
        EmbeddedKafka kafka = EmbeddedKafka.join(common.work.resolve("servers"));
        Database database = new Database(postgres.url())) {
      database.execute("SELECT setseed(sin(" + common.seed + "))");
      List<Shape> shapes = Shape.ALL.stream().filter(shape -> isWanted(shape.title())).toList();
      try (SluiceProject project = common.project(postgres, kafka)) {
        for (int i = 0; i < shapes.size(); i++) {
          project.define("small_" + i, shapes.get(i).yaml());
          project.define("large_" + i, shapes.get(i).yaml());
        }
        if (!shapes.isEmpty()) {
          project.serve();
        }
        for (int i = 0; i < shapes.size(); i++) {
          long large = rows / shapes.get(i).divisor();
          load(database, project, shapes.get(i), "small_" + i, large / 10);
          load(database, project, shapes.get(i), "large_" + i, large);
        }
      }
      for (int size : List.of(1, 10)) {
        crowd(database, common.project(postgres, kafka), "`run` of 200 datasets", 20 * size, 1);
        crowd(database, common.project(postgres, kafka), "`run` of 500 deliveries", 1, 50 * size);
      }
      growth.print(rows, common.seed, common.machine(database));
    }
    return CommandLine.ExitCode.OK;
  }

  private void load(Database database, SluiceProject project, Shape shape, String dataset, long n)
      throws Exception {
    Path file = requireNonNull(parent).work.resolve("shape.csv");
    String columns = shape.eachColumn(Shape.Column::name);
    database.execute("CREATE UNLOGGED TABLE sent AS " + shape.query(0, 0));
    Duration last = Duration.ZERO;
    for (int delivery = 1; delivery <= shape.deliveries(); delivery++) {
      database.copyOut("(" + shape.query(n, delivery) + ")", "(FORMAT csv, HEADER)", file);
      database.copy(file, "sent", columns);
      database.execute("CHECKPOINT");
      String period = "2025-0" + delivery;
      last =
          Stopwatch.time(
              () -> project.run("deliver", dataset, file.toString(), "--period", period));
    }
    growth.add(shape.title(), last);
    database.checkSame(
        "SELECT %s FROM %s.%s".formatted(columns, SluiceProject.SCHEMA, shape.everyRow(dataset)),
        "TABLE sent");
    if (shape.deliveries() > 1) {
      Path exported = file.resolveSibling("exported.csv");
      Files.deleteIfExists(exported);
      growth.time(
          "`export` of that table",
          () -> project.run("export", dataset, "-o", exported.toString()));
      growth.time("`undo` of its first delivery", () -> project.run("undo", dataset, "2025-01"));
    }
    database.execute("DROP TABLE sent");
  }

  /** Times a new project's first {@code run}, over files that each change a table's one row. */
  private void crowd(
      Database database, SluiceProject project, String title, int datasets, int deliveries)
      throws Exception {
    if (!isWanted(title)) {
      return;
    }
    database.dropProject();
    Path folder = Files.createTempDirectory(requireNonNull(parent).work, "files");
    for (int i = 0; i < deliveries; i++) {
      Files.writeString(folder.resolve((1500 + i) + ".csv"), "k,v\n1," + i + "\n");
    }
    for (int i = 0; i < datasets; i++) {
      project.define(
          "d" + i,
          "mode: replace, mutation_key: k, columns: {k: integer, v: integer}, deliveries: [{file: '%s/{period}.csv'}]"
              .formatted(folder));
    }
    project.save();
    growth.time(title, () -> project.run("run"));
    for (int i = 0; i < datasets; i++) {
      database.checkSame(
          "SELECT v FROM %s.d%d_history".formatted(SluiceProject.SCHEMA, i),
          "SELECT generate_series(0, %d)".formatted(deliveries - 1));
    }
  }

  private boolean isWanted(String title) {
    return title.contains(only);
  }
}
