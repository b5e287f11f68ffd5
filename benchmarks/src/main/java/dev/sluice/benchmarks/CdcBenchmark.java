package dev.sluice.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.sluice.benchmarks.CdcSource.Goal;
import dev.sluice.benchmarks.CdcSource.Phase;
import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Measures a {@code cdc} source beside Debezium under Kafka Connect, and the engine alone. */
@Command(name = "cdc", showDefaultValues = true, description = "Times following a database")
final class CdcBenchmark implements Callable<Integer> {
  @Option(names = "--rows", description = "Rows in the snapshot, and inserts and updates in the log")
  private long rows = 500_000;

  @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}")
  private Set<Way> ways = EnumSet.allOf(Way.class);

  @ParentCommand @Nullable Benchmark parent;

  private final Map<Cell, Times> times = new HashMap<>();

  enum Way {
    SLUICE("Sluice, with history"),
    CONNECT("Debezium's source and JDBC sink under Kafka Connect"),
    ENGINE("Debezium's engine, dropping its output");

    final String title;

    Way(String title) {
      this.title = title;
    }
  }

  private record Cell(Way way, Phase phase) {}

  @Override
  public Integer call() throws Exception {
    Benchmark common = requireNonNull(parent);
    if (rows < 1 || common.runs < 1) {
      System.err.println("--rows and --runs must be at least 1");
      return CommandLine.ExitCode.USAGE;
    }
    // A slot decodes its whole server's log, so the source must not share one with the target.
    try (EmbeddedPostgres origin = EmbeddedPostgres.join(common.work.resolve("source"));
        EmbeddedPostgres postgres = EmbeddedPostgres.join(common.work.resolve("servers"));
        EmbeddedKafka kafka = EmbeddedKafka.join(common.work.resolve("servers"));
        Database sourceDatabase = new Database(origin.url());
        Database target = new Database(postgres.url())) {
      CdcSource source = new CdcSource(origin.url(), sourceDatabase, common.seed, rows, common.work);
      for (int round = 1; round <= common.runs; round++) {
        for (Way way : ways) {
          String table = way.name().toLowerCase(Locale.ROOT) + "_" + round;
          source.create(table);
          try (Follower follower =
              switch (way) {
                case SLUICE -> new SluiceFollower(source, table, target, common.project(postgres, kafka));
                case CONNECT ->
                    new KafkaConnect(source, table, target, kafka.bootstrapServers(), new PeerProcess(common.work.resolve(table)));
                case ENGINE -> new BareEngine(source, table, new PeerProcess(common.work.resolve(table)));
              }) {
            measure(way, follower, source, table, target);
          }
          source.drop(table);
        }
      }
      System.out.printf(
          Locale.ROOT,
          "%,d rows in each phase, seed %d. Median and range of %d runs, every result checked.%n%s%n| | Snapshot | Rows a second | Inserts | Rows a second | Updates | Rows a second |%n|---|--:|--:|--:|--:|--:|--:|%n",
          rows,
          common.seed,
          common.runs,
          common.machine(target));
      ways.forEach(this::print);
    }
    return CommandLine.ExitCode.OK;
  }

  private void measure(Way way, Follower follower, CdcSource source, String table, Database target)
      throws Exception {
    for (Phase phase : Phase.values()) {
      Goal goal = source.goal(phase);
      target.settle();
      Stopwatch.Work catchUp = () -> Await.until(way.title, () -> follower.hasReached(goal));
      Duration time =
          phase == Phase.SNAPSHOT
              ? source.timeSnapshot(follower::start, catchUp)
              : source.timeLog(table, phase, catchUp);
      follower.check(goal);
      System.err.printf("%s, %s: %d ms%n", table, phase, time.toMillis());
      times.computeIfAbsent(new Cell(way, phase), unused -> new Times()).add(time);
    }
  }

  private void print(Way way) {
    System.out.print("| " + way.title + " |");
    for (Phase phase : Phase.values()) {
      Times own = requireNonNull(times.get(new Cell(way, phase)));
      System.out.printf(Locale.ROOT, " %s | %,.0f |", own.describe(), rows / own.median());
    }
    System.out.println();
  }
}
