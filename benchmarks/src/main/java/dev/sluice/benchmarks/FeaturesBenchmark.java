package dev.sluice.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Times, at two sizes, the formats, calls and commands that have no peer to run beside. */
@Command(
    name = "features",
    showDefaultValues = true,
    description = "Times formats, HTTP calls and commands, at a tenth of the rows and at all")
final class FeaturesBenchmark implements Callable<Integer> {
  private static final int MIN_ROWS = 10_000;
  private static final int MAX_ROWS = 10_000_000;

  @Option(names = "--rows", description = "Rows of the larger size")
  private long rows = 1_000_000;

  @ParentCommand @Nullable Benchmark parent;

  @Override
  public Integer call() throws Exception {
    Benchmark common = requireNonNull(parent);
    // A tenth of the rows must fit in a sheet.
    if (rows < MIN_ROWS || rows > MAX_ROWS) {
      System.err.println("--rows must be from " + MIN_ROWS + " to " + MAX_ROWS);
      return CommandLine.ExitCode.USAGE;
    }
    try (EmbeddedPostgres postgres = EmbeddedPostgres.join(common.work.resolve("servers"));
        EmbeddedKafka kafka = EmbeddedKafka.join(common.work.resolve("servers"));
        Database database = new Database(postgres.url())) {
      database.execute("SELECT setseed(sin(" + common.seed + "))");
      Growth growth = new Growth();
      for (long size : List.of(rows / 10, rows)) {
        database.dropProject();
        SampleFiles files = new SampleFiles(database, common.work.resolve("files"), size);
        new FeatureTour(
                database, () -> common.project("of-" + size, postgres, kafka), files, growth)
            .run();
      }
      growth.print(rows, common.seed, common.machine(database));
    }
    return CommandLine.ExitCode.OK;
  }
}
