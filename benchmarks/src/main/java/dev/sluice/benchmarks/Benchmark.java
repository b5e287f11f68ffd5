package dev.sluice.benchmarks;

import static java.util.stream.Collectors.joining;

import com.sun.management.OperatingSystemMXBean;
import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the contenders in turn, round after round, and prints their medians. */
@Command(
    name = "benchmarks/run",
    showDefaultValues = true,
    sortOptions = false,
    subcommands = {
      ConsoleBenchmark.class,
      MartsBenchmark.class,
      EventsBenchmark.class,
      CdcBenchmark.class,
      FilesBenchmark.class,
      CostBenchmark.class,
      SingerBenchmark.class,
      ShapesBenchmark.class,
      FeaturesBenchmark.class,
      StartBenchmark.class
    })
public final class Benchmark implements Callable<Integer> {
  /** Enough for the JVM to compile the hot paths. */
  static final long WARM_UP_ROWS = 200_000;

  static final int CORES = Runtime.getRuntime().availableProcessors();

  @Option(names = "--rows", description = "Rows in the table")
  private long rows = 1_000_000;

  @Option(names = "--runs", description = "Timed rounds", scope = CommandLine.ScopeType.INHERIT)
  int runs = 3;

  @Option(
      names = "--seed",
      description = "Decides every row",
      scope = CommandLine.ScopeType.INHERIT)
  long seed = 1;

  @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}")
  private Set<Entrant> entrants = EnumSet.allOf(Entrant.class);

  @Option(
      names = "--heap",
      description = "The heap of each Sluice process, such as 1g",
      scope = CommandLine.ScopeType.INHERIT)
  private @Nullable String heap;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Shows this help")
  boolean help;

  final Path launcher = Path.of(System.getProperty("sluice.launcher"));
  final Path work = Path.of(System.getProperty("sluice.work"));

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (rows < 1 || runs < 1) {
      System.err.println("--rows and --runs must be at least 1");
      return CommandLine.ExitCode.USAGE;
    }
    Workload warmUp =
        Workload.write(new Generator(seed, Math.min(rows, WARM_UP_ROWS)), work.resolve("warm-up"));
    Workload workload = Workload.write(new Generator(seed, rows), work.resolve("workload"));
    try (EmbeddedPostgres postgres = EmbeddedPostgres.join(work.resolve("servers"));
        EmbeddedKafka kafka = EmbeddedKafka.join(work.resolve("servers"));
        Database database = new Database(postgres.url());
        SluiceProject project = project(postgres, kafka)) {
      if (entrants.contains(Entrant.SLUICE)) {
        IntStream.rangeClosed(0, runs)
            .mapToObj(SluiceProject::dataset)
            .forEach(project::defineKeyed);
        project.serve();
      }
      Results results = new Results();
      for (int round = 0; round <= runs; round++) {
        for (Entrant entrant : entrants) {
          Map<Step, Duration> times =
              contender(entrant, database, project).run(round, round == 0 ? warmUp : workload);
          System.err.printf(
              "%s, %s: %s%n",
              round == 0 ? "Warm-up" : "Round " + round, entrant.title(), describe(times));
          if (round > 0) {
            times.forEach((step, time) -> results.add(entrant, step, time));
          }
        }
      }
      System.out.print(conditions(database, workload) + "\n" + results.markdown());
    }
    return CommandLine.ExitCode.OK;
  }

  private static Contender contender(Entrant entrant, Database database, SluiceProject project) {
    return switch (entrant) {
      case COPY -> new CopyFloor(database);
      case SQL -> new HandWrittenHistory(database);
      case DEBEZIUM -> new DebeziumSink(database, 1);
      case DEBEZIUM_PARALLEL -> new DebeziumSink(database, CORES);
      case SLUICE -> new SluiceCommands(database, project);
    };
  }

  SluiceProject project(EmbeddedPostgres postgres, EmbeddedKafka kafka) {
    return project("project", postgres, kafka);
  }

  SluiceProject project(String folder, EmbeddedPostgres postgres, EmbeddedKafka kafka) {
    return new SluiceProject(
        launcher,
        work.resolve(folder),
        Map.of(
            "SLUICE_POSTGRES", postgres.url(),
            "SLUICE_KAFKA", kafka.bootstrapServers(),
            "SLUICE_JAVA_OPTS", javaOptions()));
  }

  String javaOptions() {
    String options = System.getenv().getOrDefault("SLUICE_JAVA_OPTS", "");
    return heap == null ? options : options + " -Xmx" + heap;
  }

  private static String describe(Map<Step, Duration> times) {
    return times.entrySet().stream()
        .map(entry -> entry.getKey().title() + " " + entry.getValue().toMillis() + " ms")
        .collect(joining("; "));
  }

  private String conditions(Database database, Workload workload) throws IOException, SQLException {
    return String.format(
        Locale.ROOT,
        "%,d rows (%d MB of CSV), seed %d. Median and range of %d runs, every result checked.%n%s",
        rows,
        Files.size(workload.first().file()) / 1_000_000,
        seed,
        runs,
        machine(database));
  }

  String machine(Database database) throws SQLException {
    return String.format(
        Locale.ROOT,
        "%s %s, %d cores, %d GiB; Java %s; Postgres %s with fsync on; Sluice's heap: %s.%n",
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        CORES,
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() >> 30,
        System.getProperty("java.version"),
        database.show("server_version"),
        heap == null ? "default" : heap);
  }
}
