package dev.sluice.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Measures what marts cost: on a small change to many facts, and on a bulk load. */
@Command(name = "marts", showDefaultValues = true, description = "Times the maintenance of marts")
final class MartsBenchmark implements Callable<Integer> {
  @Option(names = "--rows", description = "Facts; the smaller size and the keyed load have a tenth")
  private long rows = 10_000_000;

  @ParentCommand @Nullable Benchmark parent;

  @Override
  public Integer call() throws Exception {
    Benchmark common = requireNonNull(parent);
    if (rows < 10 || common.runs < 1) {
      System.err.println("--rows must be at least 10, and --runs at least 1");
      return CommandLine.ExitCode.USAGE;
    }
    Path work = common.work;
    try (EmbeddedPostgres postgres = EmbeddedPostgres.join(work.resolve("servers"));
        EmbeddedKafka kafka = EmbeddedKafka.join(work.resolve("servers"));
        Database database = new Database(postgres.url());
        SluiceProject project = common.project(postgres, kafka)) {
      SummarizedLoad load = new SummarizedLoad(database, project, common.runs);
      JoinedSummary join = new JoinedSummary(database, project, work, common.seed, common.runs);
      load.define();
      join.define();
      project.serve();
      String bulk = load.run(work, common.seed, rows / 10);
      String small = join.run(rows / 10, rows);
      System.out.printf(
          "Seed %d. Medians and ranges, every result checked.%n%s%n%s%n%s",
          common.seed, common.machine(database), small, bulk);
    }
    return CommandLine.ExitCode.OK;
  }
}
