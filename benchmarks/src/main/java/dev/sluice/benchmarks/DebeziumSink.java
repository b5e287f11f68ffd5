package dev.sluice.benchmarks;

import java.util.HashMap;
import io.debezium.connector.jdbc.JdbcSinkConnectorTask;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.sink.SinkRecord;

/** Debezium's JDBC sink. Fed from memory, only the time inside its tasks counts. */
final class DebeziumSink implements Contender {
  static final int BATCH_ROWS = 5_000;

  /** Records are made between timings, this many per task at once. */
  private static final int SLAB_ROWS = 10 * BATCH_ROWS;

  private final Database database;
  private final int taskCount;

  DebeziumSink(Database database, int taskCount) {
    this.database = database;
    this.taskCount = taskCount;
  }

  @Override
  public Map<Step, Duration> run(int round, Workload workload) throws Exception {
    List<JdbcSinkConnectorTask> tasks = start();
    ConnectRecords records = new ConnectRecords(taskCount);
    Map<Step, Duration> times = new EnumMap<>(Step.class);
    ExecutorService threads = Executors.newFixedThreadPool(taskCount);
    try {
      for (Load load : workload.loads()) {
        database.settle();
        Duration upserts = feed(threads, tasks, load.rows().get().map(records::upsert));
        Duration deletes = feed(threads, tasks, load.gone().get().map(records::tombstone));
        times.put(load.step(), upserts.plus(deletes));
        database.check(ConnectRecords.TOPIC, load.current());
      }
    } finally {
      threads.shutdown();
      tasks.forEach(JdbcSinkConnectorTask::stop);
    }
    database.execute("DROP TABLE " + ConnectRecords.TOPIC);
    return times;
  }

  /** Has each task read its share of a topic's events, and returns the time until all are done. */
  Duration consume(EventTopic topic, Digest expected) throws Exception {
    List<JdbcSinkConnectorTask> tasks = start();
    List<Callable<Object>> readers = new ArrayList<>();
    for (int i = 0; i < taskCount; i++) {
      int number = i;
      ConnectRecords records = new ConnectRecords(taskCount);
      readers.add(
          Executors.callable(
              () ->
                  topic.read(
                      number,
                      taskCount,
                      BATCH_ROWS,
                      rows ->
                          put(tasks.get(number), rows.stream().map(records::upsert).toList()))));
    }
    ExecutorService threads = Executors.newFixedThreadPool(taskCount);
    try {
      database.settle();
      Duration time = timeAll(threads, readers);
      database.check(ConnectRecords.TOPIC, expected);
      database.execute("DROP TABLE " + ConnectRecords.TOPIC);
      return time;
    } finally {
      threads.shutdown();
      tasks.forEach(JdbcSinkConnectorTask::stop);
    }
  }

  private List<JdbcSinkConnectorTask> start() throws SQLException {
    database.execute(
        "CREATE TABLE %s (%s, PRIMARY KEY (id))"
            .formatted(ConnectRecords.TOPIC, Row.columnDefinitions()));
    return IntStream.range(0, taskCount).mapToObj(this::startTask).toList();
  }

  private static Duration timeAll(ExecutorService threads, List<Callable<Object>> work)
      throws Exception {
    return Stopwatch.time(
        () -> {
          for (Future<Object> done : threads.invokeAll(work)) {
            done.get();
          }
        });
  }

  private Duration feed(
      ExecutorService threads, List<JdbcSinkConnectorTask> tasks, Stream<SinkRecord> stream)
      throws Exception {
    Duration total = Duration.ZERO;
    for (Iterator<SinkRecord> records = stream.iterator(); records.hasNext(); ) {
      List<SinkRecord> slab = new ArrayList<>();
      while (records.hasNext() && slab.size() < SLAB_ROWS * taskCount) {
        slab.add(records.next());
      }
      List<Callable<Object>> puts = new ArrayList<>();
      slab.stream()
          .collect(Collectors.groupingBy(SinkRecord::kafkaPartition))
          .forEach(
              (partition, share) ->
                  puts.add(Executors.callable(() -> put(tasks.get(partition), share))));
      total = total.plus(timeAll(threads, puts));
    }
    return total;
  }

  private static void put(JdbcSinkConnectorTask task, List<SinkRecord> records) {
    for (int from = 0; from < records.size(); from += BATCH_ROWS) {
      task.put(records.subList(from, Math.min(from + BATCH_ROWS, records.size())));
    }
    task.preCommit(Map.of());
    if (task.getLastProcessingException() != null) {
      throw new IllegalStateException("The sink failed", task.getLastProcessingException());
    }
  }

  private JdbcSinkConnectorTask startTask(int number) {
    JdbcSinkConnectorTask task = new JdbcSinkConnectorTask();
    Map<String, String> settings = new HashMap<>(settings(database));
settings.putAll(Map.of("name", "benchmark", "task.id", Integer.toString(number)));
task.start(settings);
return task;
}

static Map<String, String> settings(Database database) {
return Map.of(
"connection.url",
            database.jdbcUrl() + "?reWriteBatchedInserts=true",
            "connection.username",
            database.user(),
            "connection.password",
            database.password(),
            "insert.mode",
            "upsert",
            "delete.enabled",
            "true",
            "primary.key.mode",
            "record_key",
            "batch.size",
            Integer.toString(BATCH_ROWS));
  }
}
