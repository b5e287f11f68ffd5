package dev.sluice.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** A keyed bulk load, by turns without marts and with three summaries. Round 0 is not timed. */
record SummarizedLoad(Database database, SluiceProject project, int runs) {
  private static final List<String> SUMMARIES =
      List.of(
          "SELECT city, status, count(*), sum(amount) FROM %s GROUP BY 1, 2",
          "SELECT updated_at::date AS day, sum(quantity), avg(amount) FROM %s GROUP BY 1",
          "SELECT extract(year FROM born) AS year, min(amount), max(amount) FROM %s WHERE active GROUP BY 1");

  void define() throws IOException {
    for (int round = 0; round <= runs; round++) {
      project.defineKeyed("plain_" + round);
      project.defineKeyed("summed_" + round);
      for (int i = 0; i < SUMMARIES.size(); i++) {
        project.defineMart(mart(round, i), summary(round, i));
      }
    }
  }

  /** Returns the results as Markdown. */
  String run(Path work, long seed, long rows) throws Exception {
    Load warmUp =
        Workload.write(
                new Generator(seed, Math.min(rows, Benchmark.WARM_UP_ROWS)),
                work.resolve("warm-up"))
            .first();
    Load load = Workload.write(new Generator(seed, rows), work.resolve("workload")).first();
    Times plain = new Times();
    Times summed = new Times();
    deliver("plain_0", warmUp);
    deliver("summed_0", warmUp);
    for (int round = 1; round <= runs; round++) {
      plain.add(deliver("plain_" + round, load));
      summed.add(deliver("summed_" + round, load));
      for (int i = 0; i < SUMMARIES.size(); i++) {
        database.checkSame(
            "TABLE " + SluiceProject.SCHEMA + "." + mart(round, i), summary(round, i));
      }
    }
    return String.format(
        Locale.ROOT,
        """
        | Keyed load | Without marts | With three summaries | Slower by |
        |---|--:|--:|--:|
        | %,d rows | %s | %s | %.0f%% |
        """,
        rows,
        plain.describe(),
        summed.describe(),
        100 * (summed.median() / plain.median() - 1));
  }

  private Duration deliver(String dataset, Load load) throws Exception {
    database.settle();
    Duration time = Stopwatch.time(() -> project.run("deliver", dataset, load.file().toString()));
    System.err.printf("%s: %d ms%n", dataset, time.toMillis());
    database.check(SluiceProject.SCHEMA + "." + dataset, load.current());
    return time;
  }

  private static String mart(int round, int summary) {
    return "summary_" + round + "_" + summary;
  }

  private static String summary(int round, int summary) {
    return SUMMARIES.get(summary).formatted(SluiceProject.SCHEMA + ".summed_" + round);
  }
}
