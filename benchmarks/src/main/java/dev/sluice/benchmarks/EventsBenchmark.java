package dev.sluice.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/**
 * Measures events from a topic: a backlog beside the Debezium JDBC sink, and a steady flow's delay.
 */
@Command(name = "events", showDefaultValues = true, description = "Times events from a topic")
final class EventsBenchmark implements Callable<Integer> {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final Duration POLL = Duration.ofMillis(5);
  private static final Duration PATIENCE = Duration.ofMinutes(20);

  @Option(names = "--rows", description = "Insert events in the backlog")
  private long rows = 1_000_000;

  @Option(names = "--rate", description = "Events a second in the steady flow")
  private int rate = 5000;

  @Option(names = "--seconds", description = "The length of the steady flow")
  private int seconds = 20;

  @Option(names = "--no-peer", description = "Leaves out the Debezium JDBC sink")
  private boolean alone;

  @ParentCommand @Nullable Benchmark parent;

  @Override
  public Integer call() throws Exception {
    Benchmark common = requireNonNull(parent);
    if (rows < 1 || rate < 1 || seconds < 1 || common.runs < 1) {
      System.err.println("--rows, --rate, --seconds and --runs must be at least 1");
      return CommandLine.ExitCode.USAGE;
    }
    try (EmbeddedPostgres postgres = EmbeddedPostgres.join(common.work.resolve("servers"));
        EmbeddedKafka kafka = EmbeddedKafka.join(common.work.resolve("servers"));
        Database database = new Database(postgres.url());
        SluiceProject project = common.project(postgres, kafka)) {
      List<EventTopic> topics = new ArrayList<>();
      for (int round = 0; round <= common.runs; round++) {
        project.defineKeyed(SluiceProject.dataset(round), "mutation");
        topics.add(new EventTopic(kafka.bootstrapServers(), SluiceProject.dataset(round), CORES));
      }
      EventTopic flow = new EventTopic(kafka.bootstrapServers(), "flow", 1);
      project.defineKeyed(flow.dataset(), "mutation");
      String summary =
          "SELECT city, status, count(*) AS n, sum(amount) AS amount FROM %sflow GROUP BY 1, 2";
      project.defineMart("flow_by_city", summary.formatted(""));
      project.serve();

      Map<String, Times> times = new LinkedHashMap<>();
      for (int round = 0; round <= common.runs; round++) {
        Generator generator =
            new Generator(common.seed, round == 0 ? Math.min(rows, Benchmark.WARM_UP_ROWS) : rows);
        Map<String, Duration> took = backlog(database, topics.get(round), generator);
        System.err.println((round == 0 ? "Warm-up" : "Round " + round) + ": " + took);
        if (round > 0) {
          took.forEach((who, time) -> times.computeIfAbsent(who, unused -> new Times()).add(time));
        }
      }
      String delays = steadyFlow(database, flow, new Generator(common.seed, rows));
      database.checkSame(
          "TABLE " + SluiceProject.SCHEMA + ".flow_by_city",
          summary.formatted(SluiceProject.SCHEMA + "."));

      System.out.printf(
          Locale.ROOT,
          "%,d events, seed %d. Median and range of %d runs, every result checked.%n%s%n| | Backlog | ÷ Sluice |%n|---|--:|--:|%n",
          rows,
          common.seed,
          common.runs,
          common.machine(database));
      double sluice = requireNonNull(times.get(Entrant.SLUICE.title())).median();
      times.forEach(
          (who, time) ->
              System.out.printf(
                  Locale.ROOT,
                  "| %s | %s | %.2f |%n",
                  who,
                  time.describe(),
                  time.median() / sluice));
      System.out.println("\n" + delays);
    }
    return CommandLine.ExitCode.OK;
  }

  private Map<String, Duration> backlog(Database database, EventTopic topic, Generator generator)
      throws Exception {
    Digest expected =
        generator.first().map(Row::csv).map(Digest::of).reduce(Digest.EMPTY, Digest::plus);
    Map<String, Duration> times = new LinkedHashMap<>();
    times.put(Entrant.SLUICE.title(), load(database, topic, generator));
    database.checkHistory(
        SluiceProject.SCHEMA + "." + topic.dataset() + "_history", expected, Digest.EMPTY);
    if (!alone) {
      times.put(Entrant.DEBEZIUM.title(), new DebeziumSink(database, 1).consume(topic, expected));
      times.put(
          Entrant.DEBEZIUM_PARALLEL.title(),
          new DebeziumSink(database, CORES).consume(topic, expected));
    }
    return times;
  }

  /** The events are sent in one Kafka transaction, so that they all appear when it commits. */
  private static Duration load(Database database, EventTopic topic, Generator generator)
      throws Exception {
    try (Producer<byte[], byte[]> producer = topic.transaction()) {
      generator.first().forEach(row -> topic.send(producer, "insert", row));
      producer.flush();
      database.settle();
      return Stopwatch.time(
          () -> {
            producer.commitTransaction();
            Instant deadline = Instant.now().plus(PATIENCE);
            while (loaded(database, topic, deadline) < generator.rows()) {
              Thread.sleep(4 * POLL.toMillis());
            }
          });
    }
  }

  /** Each event changes a row of a loaded table. Its delay runs from when it was due to be sent. */
  private String steadyFlow(Database database, EventTopic topic, Generator generator)
      throws Exception {
    load(database, topic, generator);
    database.settle();
    int warmUp = 10 * rate;
    int count = (int) Math.min(generator.rows(), warmUp + (long) rate * seconds);
    long[] delays = new long[count];
    try (Producer<byte[], byte[]> producer = topic.producer()) {
      Iterator<Row> changes = generator.first().map(Row::changed).iterator();
      Instant deadline = Instant.now().plus(PATIENCE);
      long start = System.nanoTime();
      for (int sent = 0, seen = 0; seen < count; Thread.sleep(POLL.toMillis())) {
        for (; sent < count && due(sent) <= System.nanoTime() - start; sent++) {
          topic.send(producer, "mutate", changes.next());
        }
        // The count is committed with the rows and the mart, and one partition keeps its order.
        for (long visible = loaded(database, topic, deadline) - generator.rows();
            seen < visible;
            seen++) {
          delays[seen] = System.nanoTime() - start - due(seen);
        }
      }
    }
    database.check(
        SluiceProject.SCHEMA + "." + topic.dataset(),
        Stream.concat(
                generator.first().limit(count).map(Row::changed), generator.first().skip(count))
            .map(Row::csv)
            .map(Digest::of)
            .reduce(Digest.EMPTY, Digest::plus));
    long[] timed = Arrays.stream(delays).skip(Math.min(warmUp, count / 2)).sorted().toArray();
    return String.format(
        Locale.ROOT,
        "From event to visible row and mart, %,d changes at %,d a second: median %d ms, p99 %d ms, longest %d ms.",
        timed.length,
        rate,
        timed[timed.length / 2] / 1_000_000,
        timed[(int) (timed.length * 0.99)] / 1_000_000,
        timed[timed.length - 1] / 1_000_000);
  }

  private long due(int event) {
    return event * 1_000_000_000L / rate;
  }

  private static long loaded(Database database, EventTopic topic, Instant deadline)
      throws SQLException {
    if (Instant.now().isAfter(deadline)) {
      throw new IllegalStateException("The events of " + topic.dataset() + " did not arrive");
    }
    return Long.parseLong(
        database.value(
            "SELECT coalesce(sum(rows_read), 0) FROM %s_meta.deliveries WHERE dataset = '%s'"
                .formatted(SluiceProject.SCHEMA, topic.dataset())));
  }
}
