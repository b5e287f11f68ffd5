package dev.sluice.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A table that a follower reads. The work of each phase is held back until all of it is there, so
 * that neither the follower's start nor the table's writer is timed.
 */
final class CdcSource {
  private static final int TRANSACTION_ROWS = 1000;

  final String url;
  final Database database;
  private final Generator generator;
  private final long rows;

  enum Phase {
    SNAPSHOT,
    INSERTS,
    UPDATES
  }

  /**
   * What a follower holds after a phase.
   *
   * @param changes the rows read since the start
   * @param keySum of those rows
   * @param last a condition that the phase's last {@code lastRows} rows meet once they have arrived
   */
  record Goal(
      Digest current, Digest closed, long changes, long keySum, String last, long lastRows) {}

  CdcSource(String url, Database database, long seed, long rows, Path folder)
      throws IOException, SQLException {
    this.url = url;
    this.database = database;
    this.rows = rows;
    generator = new Generator(seed, 2 * rows);
    Path file = folder.resolve("staged.csv");
    Workload.writeCsv(generator.first(), file);
    database.execute("ALTER SYSTEM SET wal_sender_timeout = 0");
    database.execute("SELECT pg_reload_conf()");
    database.execute(
        "CREATE UNLOGGED TABLE staged (n bigserial PRIMARY KEY, " + Row.columnDefinitions() + ")");
    database.copy(file, "staged");
  }

  Goal goal(Phase phase) {
    Stream<Row> current =
        switch (phase) {
          case SNAPSHOT -> loaded();
          case INSERTS -> generator.first();
          case UPDATES -> Stream.concat(loaded().map(Row::changed), inserted());
        };
    long lastRows = Math.min(rows, TRANSACTION_ROWS);
    String lastKeys =
        (phase == Phase.INSERTS ? inserted() : loaded())
            .skip(rows - lastRows)
            .map(row -> Long.toString(row.id()))
            .collect(joining(","));
    long changes = (phase.ordinal() + 1) * rows;
    return new Goal(
        Digest.of(current),
        phase == Phase.UPDATES ? Digest.of(loaded()) : Digest.EMPTY,
        changes,
        Stream.concat(generator.first(), loaded()).limit(changes).mapToLong(Row::id).sum(),
        "id = ANY ('{%s}') AND (status = 'amended') = %s"
            .formatted(lastKeys, phase == Phase.UPDATES),
        lastRows);
  }

  /**
   * Returns the settings of Debezium's connector for a table, whose topic is {@code
   * cdc.public.TABLE}.
   */
  Map<String, String> connector(String table) {
    return Map.ofEntries(
        Map.entry("name", "source"),
        Map.entry("connector.class", "io.debezium.connector.postgresql.PostgresConnector"),
        Map.entry("topic.prefix", "cdc"),
        Map.entry("database.hostname", database.url.getHost()),
        Map.entry("database.port", Integer.toString(database.url.getPort())),
        Map.entry("database.dbname", database.url.getPath().substring(1)),
        Map.entry("database.user", database.user()),
        Map.entry("database.password", database.password()),
        Map.entry("plugin.name", "pgoutput"),
        Map.entry("publication.name", table),
        Map.entry("publication.autocreate.mode", "filtered"),
        Map.entry("table.include.list", "public." + table),
        Map.entry("poll.interval.ms", "50"),
        Map.entry("max.batch.size", "8192"),
        Map.entry("max.queue.size", "32768"));
  }

  void create(String table) throws SQLException {
    database.execute(
        "CREATE TABLE %s AS SELECT %s FROM staged WHERE n <= %d ORDER BY n; ALTER TABLE %1$s ADD PRIMARY KEY (id)"
            .formatted(table, Row.eachColumn(Row.Column::name), rows));
    database.settle();
  }

  /** A new slot waits for running transactions, so one of those holds the snapshot back. */
  Duration timeSnapshot(Stopwatch.Work start, Stopwatch.Work catchUp) throws Exception {
    try (Database gate = new Database(url)) {
      gate.execute("BEGIN; SELECT pg_current_xact_id()");
      start.run();
      Await.until("a slot", () -> database.holds("SELECT EXISTS (TABLE pg_replication_slots)"));
      gate.execute("COMMIT");
      return Stopwatch.time(catchUp);
    }
  }

  /** The server's process that sends the log is paused while the backlog is written. */
  Duration timeLog(String table, Phase phase, Stopwatch.Work catchUp) throws Exception {
    String sender = "SELECT pid FROM pg_stat_replication WHERE state = 'streaming'";
    Await.until("the log's reader", () -> database.holds("SELECT EXISTS (" + sender + ")"));
    String pid = database.value(sender);
    signal("-STOP", pid);
    try {
      write(table, phase);
    } finally {
      signal("-CONT", pid);
    }
    return Stopwatch.time(catchUp);
  }

  void drop(String table) throws Exception {
    Await.until(
        "the slot's release",
        () -> database.holds("SELECT NOT EXISTS (SELECT FROM pg_replication_slots WHERE active)"));
    database.execute(
        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots; DROP TABLE "
            + table);
  }

  private void write(String table, Phase phase) throws SQLException {
    String change =
        phase == Phase.INSERTS
            ? "INSERT INTO %s SELECT %s FROM staged WHERE n BETWEEN %d + low AND %<d + high ORDER BY n"
                .formatted(table, Row.eachColumn(Row.Column::name), rows)
            : "UPDATE %s SET status = 'amended', amount = amount + 10, updated_at = updated_at + '1 day' WHERE id = ANY (ARRAY(SELECT id FROM staged WHERE n BETWEEN low AND high))"
                .formatted(table);
    database.execute(
        "DO $$ DECLARE high bigint; BEGIN FOR low IN 1..%d BY %d LOOP high := least(low + %<d - 1, %1$d); %s; COMMIT; END LOOP; END $$"
            .formatted(rows, TRANSACTION_ROWS, change));
    database.execute("ANALYZE " + table + "; CHECKPOINT");
  }

  private Stream<Row> loaded() {
    return generator.first().limit(rows);
  }

  private Stream<Row> inserted() {
    return generator.first().skip(rows);
  }

  private static void signal(String signal, String pid) throws IOException, InterruptedException {
    if (new ProcessBuilder("sh", "-c", "kill \"$0\" \"$1\"", signal, pid).start().waitFor() != 0) {
      throw new IllegalStateException("Cannot send " + signal + " to the log's sender");
    }
  }
}
