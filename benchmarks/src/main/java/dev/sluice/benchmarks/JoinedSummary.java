package dev.sluice.benchmarks;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.LongFunction;

/** Small deliveries to a growing table of facts, under a summary that joins them to a dimension. */
final class JoinedSummary {
  private static final String QUERY =
      """
      SELECT c.region, s.day, count(*) AS sales, sum(s.amount) AS amount, avg(s.quantity) AS quantity
      FROM bench.sales s JOIN bench.customers c ON c.id = s.customer GROUP BY 1, 2""";
  private static final String LEDGER = " FROM bench_meta.marts WHERE mart = 'sales_per_region'";
  private static final int CUSTOMERS = 10_000;
  private static final int REGIONS = 20;
  private static final int CHANGE_ROWS = 1000;
  private static final int UNTIMED_CHANGES = 3;
  private static final int TIMED_CHANGES = 7;

  private final Database database;
  private final SluiceProject project;
  private final Path work;
  private final SplittableRandom random;
  private final int refreshes;
  private long facts;
  private long cents;

  JoinedSummary(Database database, SluiceProject project, Path work, long seed, int refreshes) {
    this.database = database;
    this.project = project;
    this.work = work;
    this.random = new SplittableRandom(seed);
    this.refreshes = refreshes;
  }

  void define() throws IOException {
    project.define(
        "customers", "mode: replace, mutation_key: id, columns: {id: integer, region: text}");
    project.define(
        "sales",
        "mode: append, columns: {customer: integer, day: date, amount: 'numeric(12,2)', quantity: integer}");
    project.defineMart("sales_per_region", QUERY);
  }

  /** Measures at each size, and returns the results as Markdown. */
  String run(long... sizes) throws Exception {
    deliver("customers", "id,region", CUSTOMERS, id -> id + ",region " + id % REGIONS);
    database.execute("CREATE MATERIALIZED VIEW refreshed AS " + QUERY + " WITH NO DATA");
    StringBuilder table =
        new StringBuilder(
            """
            | 1,000 rows added to | Way | Maintenance | Whole command | `REFRESH MATERIALIZED VIEW` | Refresh ÷ maintenance |
            |---|---|--:|--:|--:|--:|
            """);
    for (long size : sizes) {
      if (size > facts) {
        System.err.printf("Up to %d facts: %d ms%n", size, deliverSales(size - facts).toMillis());
      }
      table.append(measure());
    }
    return table.toString();
  }

  private String measure() throws Exception {
    long size = facts;
    Times maintenance = new Times();
    Times command = new Times();
    Times refresh = new Times();
    database.settle();
    for (int change = -UNTIMED_CHANGES; change < TIMED_CHANGES; change++) {
      Duration time = deliverSales(CHANGE_ROWS);
      if (change >= 0) {
        command.add(time);
        maintenance.add(
            Duration.ofNanos(
                Long.parseLong(
                    database.value("SELECT (extract(epoch FROM cost) * 1e9)::bigint" + LEDGER))));
      }
    }
    for (int i = 0; i < refreshes; i++) {
      refresh.add(Stopwatch.time(() -> database.execute("REFRESH MATERIALIZED VIEW refreshed")));
    }
    database.checkSame("TABLE bench.sales_per_region", "TABLE refreshed");
    database.checkSame(
        "SELECT sum(sales), sum(amount) * 100 FROM bench.sales_per_region",
        "SELECT " + facts + ", " + cents);
    return String.format(
        Locale.ROOT,
        "| %,d facts | %s | %s | %s | %s | %.1f |%n",
        size,
        database.value("SELECT way" + LEDGER),
        maintenance.describe(),
        command.describe(),
        refresh.describe(),
        refresh.median() / maintenance.median());
  }

  private Duration deliverSales(long rows) throws Exception {
    return deliver("sales", "customer,day,amount,quantity", rows, number -> sale());
  }

  private String sale() {
    int amount = random.nextInt(100_000);
    facts++;
    cents += amount;
    return random.nextInt(CUSTOMERS)
        + ","
        + LocalDate.ofYearDay(2024, random.nextInt(1, 367))
        + ","
        + BigDecimal.valueOf(amount, 2)
        + ","
        + random.nextInt(1, 20);
  }

  private Duration deliver(String dataset, String header, long rows, LongFunction<String> line)
      throws Exception {
    Path file = work.resolve(dataset + "-" + facts + ".csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(header + "\n");
      for (long number = 0; number < rows; number++) {
        out.write(line.apply(number) + "\n");
      }
    }
    Duration time = Stopwatch.time(() -> project.run("deliver", dataset, file.toString()));
    Files.delete(file);
    return time;
  }
}
