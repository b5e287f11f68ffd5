package dev.sluice.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Measures what a row costs each process and each disk, with a process for each role. */
@Command(name = "cost", showDefaultValues = true, description = "Counts CPU time and bytes per row")
final class CostBenchmark implements Callable<Integer> {
  private static final Duration PATIENCE = Duration.ofMinutes(20);
  private static final String SUMMARY =
      "SELECT city, status, count(*) AS n, sum(amount) AS amount FROM %s GROUP BY 1, 2";
  private static final String HEADER =
      """
      | | Ingest, µs | Builder, µs | Kafka, µs | Postgres, µs | Kafka writes, B | Changelog, B | WAL, B | Tables, B |
      |---|--:|--:|--:|--:|--:|--:|--:|--:|
      """;

  enum Input {
    FILES,
    EVENTS
  }

  @Option(names = "--rows", description = "Rows in each load")
  private long rows = 1_000_000;

  @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}")
  private List<Input> inputs = List.of(Input.values());

  @ParentCommand @Nullable Benchmark parent;

  @Override
  public Integer call() throws Exception {
    Benchmark common = requireNonNull(parent);
    if (rows < 1) {
      System.err.println("--rows must be at least 1");
      return CommandLine.ExitCode.USAGE;
    }
    Path servers = common.work.resolve("servers");
    try (EmbeddedKafka kafka = EmbeddedKafka.join(servers)) {
      ProcessHandle broker = ProcessHandle.current().children().findFirst().orElseThrow();
      try (EmbeddedPostgres postgres = EmbeddedPostgres.join(servers);
          Database database = new Database(postgres.url());
          SluiceProject project = common.project(postgres, kafka)) {
        List<EventTopic> topics = new ArrayList<>();
        for (int round = 0; round <= 1; round++) {
          topics.add(new EventTopic(kafka.bootstrapServers(), "events_" + round, 1));
          define(project, round);
        }
        ProcessHandle postmaster =
            ProcessHandle.of(Long.parseLong(database.value("SELECT pg_backend_pid()")))
                .flatMap(ProcessHandle::parent)
                .orElseThrow();
        Meter meter =
            new Meter(
                database,
                common.work,
                Stream.of(project.serve("--role", "ingest"), project.serve("--role", "marts"))
                    .map(Usage::new)
                    .toList(),
                new Usage(broker),
                new Usage(postmaster));
        run(
            meter,
            topics.get(0),
            0,
            new Generator(common.seed, Math.min(rows, Benchmark.WARM_UP_ROWS)));
        String table = run(meter, topics.get(1), 1, new Generator(common.seed, rows));
        System.out.printf(
            Locale.ROOT,
            "Per row, of %,d in each load, seed %d. Every result checked.%n%s%n%s%s",
            rows,
            common.seed,
            common.machine(database),
            HEADER,
            table);
      }
    }
    return CommandLine.ExitCode.OK;
  }

  private static void define(SluiceProject project, int round) throws IOException {
    String watched = "columns: {%s}, deliveries: ['%s/{period}.csv']";
    String columns = Row.eachColumn(column -> " %s: '%s'".formatted(column.name(), column.type()));
    project.define(
        "facts_" + round, "mode: append, " + watched.formatted(columns, "facts_" + round));
    project.define(
        "table_" + round,
        "mode: replace, mutation_key: [id], " + watched.formatted(columns, "table_" + round));
    project.defineKeyed("events_" + round, "mutation");
    project.defineMart("summary_" + round, SUMMARY.formatted("events_" + round));
  }

  /** Round 0 warms the JVMs up. */
  private String run(Meter meter, EventTopic topic, int round, Generator generator)
      throws Exception {
    StringBuilder table = new StringBuilder();
    if (inputs.contains(Input.FILES)) {
      Workload files = Workload.write(generator, meter.work.resolve("workload_" + round));
      table.append(meter.deliver("File, `append`", "facts_" + round, files.first()));
      table.append(meter.deliver("File, `replace`: first load", "table_" + round, files.first()));
      table.append(meter.deliver("File, `replace`: 5% differ", "table_" + round, files.second()));
    }
    if (inputs.contains(Input.EVENTS)) {
      table.append(meter.send("Event: a new key", topic, "insert", generator.first().toList()));
      table.append(
          meter.send(
              "Event: a change", topic, "mutate", generator.first().map(Row::changed).toList()));
      meter.database.checkSame(
          "TABLE %s.summary_%d".formatted(SluiceProject.SCHEMA, round),
          SUMMARY.formatted(SluiceProject.SCHEMA + "." + topic.dataset()));
    }
    return table.toString();
  }

  /** Runs a load between two readings, and returns their difference per row as a table's line. */
  private record Meter(
      Database database, Path work, List<Usage> roles, Usage kafka, Usage postgres) {
    String deliver(String title, String dataset, Load load) throws Exception {
      Path folder = Files.createDirectories(work.resolve("project").resolve(dataset));
      return measure(
          title,
          dataset,
          load.current(),
          () -> Files.createLink(folder.resolve(load.period() + ".csv"), load.file()));
    }

    String send(String title, EventTopic topic, String op, List<Row> rows) throws Exception {
      Digest expected =
          rows.stream().map(Row::csv).map(Digest::of).reduce(Digest.EMPTY, Digest::plus);
      return measure(
          title,
          topic.dataset(),
          expected,
          () -> {
            try (Producer<byte[], byte[]> producer = topic.transaction()) {
              rows.forEach(row -> topic.send(producer, op, row));
              producer.commitTransaction();
            }
          });
    }

    private String measure(String title, String dataset, Digest expected, Stopwatch.Work load)
        throws Exception {
      long wanted = rowsRead(dataset) + expected.rows();
      database.settle();
      double[] before = read();
      load.run();
      Instant deadline = Instant.now().plus(PATIENCE);
      while (rowsRead(dataset) < wanted) {
        if (Instant.now().isAfter(deadline)) {
          throw new IllegalStateException("The rows of " + dataset + " did not arrive");
        }
        Thread.sleep(250);
      }
      // The vacuum and the checkpoint that a load causes are part of its cost.
      database.execute("VACUUM ANALYZE " + SluiceProject.SCHEMA + "." + dataset);
      database.execute("CHECKPOINT");
      double[] after = read();
      database.check(SluiceProject.SCHEMA + "." + dataset, expected);
      String line =
          IntStream.range(0, after.length)
              .mapToDouble(i -> (after[i] - before[i]) / expected.rows())
              .mapToObj(value -> String.format(Locale.ROOT, value < 100 ? "%.1f" : "%.0f", value))
              .collect(joining(" | ", "| " + title + " | ", " |\n"));
      System.err.print(dataset + ": " + line);
      return line;
    }

    /** In the order of the header. */
    private double[] read() throws IOException, SQLException {
      return new double[] {
        1e6 * roles.get(0).cpuSeconds(),
        1e6 * roles.get(1).cpuSeconds(),
        1e6 * kafka.cpuSeconds(),
        1e6 * postgres.cpuSeconds(),
        (double) kafka.bytesWritten(),
        (double) changelogBytes(),
        Double.parseDouble(database.value("SELECT pg_current_wal_lsn() - '0/0'")),
        Double.parseDouble(
            database.value(
                "SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relkind = 'r' AND relnamespace::regnamespace::text IN ('%1$s', '%1$s_meta')"
                    .formatted(SluiceProject.SCHEMA)))
      };
    }

    private long changelogBytes() throws IOException {
      try (Stream<Path> partitions = Files.list(work.resolve("servers/kafka/data"))) {
        return partitions
            .filter(partition -> partition.toString().contains("-history-changelog-"))
            .flatMap(partition -> Stream.of(requireNonNull(partition.toFile().listFiles())))
            .filter(file -> file.getName().endsWith(".log"))
            .mapToLong(file -> file.length())
            .sum();
      }
    }

    private long rowsRead(String dataset) throws SQLException {
      return Long.parseLong(
          database.value(
              "SELECT coalesce(sum(rows_read), 0) FROM %s_meta.deliveries WHERE dataset = '%s'"
                  .formatted(SluiceProject.SCHEMA, dataset)));
    }
  }
}
