package dev.sluice.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import java.net.URI;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Times {@code tap-postgres} beside {@code COPY TO}, and its output's load beside the floor. */
@Command(name = "singer", showDefaultValues = true, description = "Times the Singer tap and target")
final class SingerBenchmark implements Callable<Integer> {
  @Option(names = "--rows", description = "Rows in the table")
  private long rows = 1_000_000;

  @ParentCommand @Nullable Benchmark parent;

  private final Map<Measure, Times> times = new EnumMap<>(Measure.class);
  private final Map<Measure, Long> peakBytes = new EnumMap<>(Measure.class);

  private enum Measure {
    COPY_OUT("`COPY TO` a file"),
    TAP("`tap-postgres` to a file"),
    FLOOR("`COPY`, then the key"),
    TARGET("`target-postgres`"),
    TARGET_AGAIN("`target-postgres`, the table again"),
    TARGET_SERVED("`target-postgres`, beside `serve`"),
    START("`target-postgres`, one row"),
    START_SERVED("the same, beside `serve`"),
    START_EMBEDDED("the same, starting its own broker");

    final String title;

    Measure(String title) {
      this.title = title;
    }
  }

  @Override
  public Integer call() throws Exception {
    Benchmark common = requireNonNull(parent);
    if (rows < 1 || common.runs < 1) {
      System.err.println("--rows and --runs must be at least 1");
      return CommandLine.ExitCode.USAGE;
    }
    Load load =
        Workload.write(new Generator(common.seed, rows), common.work.resolve("workload")).first();
    try (EmbeddedPostgres postgres = EmbeddedPostgres.join(common.work.resolve("servers"));
        EmbeddedKafka kafka = EmbeddedKafka.join(common.work.resolve("servers"));
        Database database = new Database(postgres.url())) {
      SingerPrograms programs = new SingerPrograms(common, URI.create(postgres.url()), database);
      for (int round = 0; round < common.runs; round++) {
        round(database, programs, load, "singer_" + round, kafka.bootstrapServers());
      }
      try (SluiceProject project = common.project(postgres, kafka)) {
        served(database, programs, load, project, kafka.bootstrapServers());
      }
      System.out.printf(
          Locale.ROOT,
          "%,d rows, seed %d. Median and range of %d runs, every load checked.%n%s%n| | Time | Rows a second | ÷ its `COPY` | Peak memory |%n|---|--:|--:|--:|--:|%n",
          rows,
          common.seed,
          common.runs,
          common.machine(database));
      times.keySet().forEach(this::print);
    }
    return CommandLine.ExitCode.OK;
  }

  private void round(
      Database database, SingerPrograms programs, Load load, String schema, String kafka)
      throws Exception {
    database.execute("CREATE TABLE copied (" + Row.columnDefinitions() + ")");
    database.settle();
    add(Measure.FLOOR, Stopwatch.time(() -> new CopyFloor(database).load(load)));
    programs.select();
    database.settle();
    add(Measure.COPY_OUT, Stopwatch.time(() -> database.copyOut("copied", "", programs.messages)));
    for (Measure measure : List.of(Measure.TARGET, Measure.TARGET_AGAIN)) {
      add(Measure.TAP, programs.tap());
      database.settle();
      add(measure, programs.target(schema, kafka));
      check(database, schema, load);
    }
    database.execute(
        "DROP SCHEMA %s, %<s_meta CASCADE; DELETE FROM copied WHERE id <> (SELECT min(id) FROM copied)"
            .formatted(schema));
    programs.tap();
    database.execute("DROP TABLE copied");
    database.settle();
    add(Measure.START, programs.target(schema + "_small", kafka));
    add(Measure.START_EMBEDDED, programs.target(schema + "_alone", ""));
    database.checkSame(
        "SELECT count(*) FROM %s_small.copied JOIN %<s_alone.copied USING (id)".formatted(schema),
        "SELECT 1");
  }

  /** The target only reads and sends here, as {@code deliver} does in the main benchmark. */
  private void served(
      Database database, SingerPrograms programs, Load load, SluiceProject project, String kafka)
      throws Exception {
    project.defineSource("target-postgres", "singer: ['true']");
    project.serve("--role", "marts");
    programs.target(SluiceProject.SCHEMA, kafka);
    add(Measure.START_SERVED, programs.target(SluiceProject.SCHEMA, kafka));
    database.execute("CREATE TABLE copied (" + Row.columnDefinitions() + ")");
    new CopyFloor(database).load(load);
    programs.tap();
    for (int round = 0; round <= requireNonNull(parent).runs; round++) {
      project.run("drop", "copied", "--yes");
      database.settle();
      SingerPrograms.Cost cost = programs.target(SluiceProject.SCHEMA, kafka);
      check(database, SluiceProject.SCHEMA, load);
      if (round > 0) {
        add(Measure.TARGET_SERVED, cost);
      }
    }
  }

  private static void check(Database database, String schema, Load load) throws Exception {
    // The tap sends a date as a time.
    String history =
        "(SELECT %s, _valid_to FROM %s.copied_history) loaded"
            .formatted(
                Row.eachColumn(
                    column -> column.name().equals("born") ? "born::date" : column.name()),
                schema);
    database.checkHistory(history, load.current(), Digest.EMPTY);
  }

  private void add(Measure measure, SingerPrograms.Cost cost) {
    add(measure, cost.time());
    peakBytes.merge(measure, cost.peakBytes(), Math::max);
  }

  private void add(Measure measure, Duration time) {
    System.err.println(measure.title + ": " + time.toMillis() + " ms");
    times.computeIfAbsent(measure, unused -> new Times()).add(time);
  }

  private void print(Measure measure) {
    Times own = requireNonNull(times.get(measure));
    double floor =
        requireNonNull(
                times.get(measure.compareTo(Measure.FLOOR) < 0 ? Measure.COPY_OUT : Measure.FLOOR))
            .median();
    long peak = peakBytes.getOrDefault(measure, 0L);
    System.out.printf(
        "| %s | %s | %s | %s |%n",
        measure.title,
        own.describe(),
        measure.compareTo(Measure.START) < 0
            ? String.format(Locale.ROOT, "%,.0f | %.2f", rows / own.median(), own.median() / floor)
            : "|",
        peak == 0 ? "" : (peak >> 20) + " MiB");
  }
}
