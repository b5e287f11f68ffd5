package dev.sluice.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Measures what files cost in {@code append} mode: rules and statistics, and each format. */
@Command(
    name = "files",
    showDefaultValues = true,
    description = "Times wide files against COPY, and JSON Lines and logs against CSV")
final class FilesBenchmark implements Callable<Integer> {
  private static final int JSON_DIVISOR = 5;

  @Option(names = "--rows", description = "Rows of CSV and of logs; JSON Lines has a fifth")
  private long rows = 10_000_000;

  @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}")
  private Set<Part> parts = EnumSet.allOf(Part.class);

  @ParentCommand @Nullable Benchmark parent;

  enum Part {
    COPY,
    JSON,
    LOG
  }

  @Override
  public Integer call() throws Exception {
    Benchmark common = requireNonNull(parent);
    if (rows < JSON_DIVISOR || common.runs < 1) {
      System.err.println("--rows must be at least 5, and --runs at least 1");
      return CommandLine.ExitCode.USAGE;
    }
    try (EmbeddedPostgres postgres = EmbeddedPostgres.join(common.work.resolve("servers"));
        EmbeddedKafka kafka = EmbeddedKafka.join(common.work.resolve("servers"));
        Database database = new Database(postgres.url());
        SluiceProject project = common.project(postgres, kafka)) {
      FileLoads loads = new FileLoads(database, project, common);
      project.serve();
      StringBuilder lines = new StringBuilder();
      for (Part part : parts) {
        lines.append(
            switch (part) {
              case COPY -> loads.againstCopy(rows);
              case JSON -> loads.jsonAgainstCsv(rows / JSON_DIVISOR);
              case LOG -> loads.logAgainstCsv(rows);
            });
      }
      System.out.printf(
          "Seed %d. Medians and ranges of %d runs, every result checked.%n%s%n| Load | Rows | Time | Against | Time | Ratio |%n|---|--:|--:|---|--:|--:|%n%s",
          common.seed, common.runs, common.machine(database), lines);
    }
    return CommandLine.ExitCode.OK;
  }
}
