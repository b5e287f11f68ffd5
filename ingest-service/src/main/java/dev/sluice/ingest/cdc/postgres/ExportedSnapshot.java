package dev.sluice.ingest.cdc.postgres;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.ingest.cdc.SourceDatabase;
import dev.sluice.ingest.cdc.SourceTable;
import dev.sluice.ingest.cdc.engine.Change;
import dev.sluice.schemas.row.type.CopyText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** The snapshot that a new slot exports: exactly the transactions that its log does not hold. */
final class ExportedSnapshot implements SourceDatabase.Snapshot {
  private record Export(long position, String name) {}

  /** Transaction ids as the log has them, in 32 bits that wrap around. */
  private record Horizon(long time, int next, Set<Integer> running) {}

  private final Session session;
  private final Function<SourceTable, Relation> relations;
  private final long position;
  private final Horizon horizon;

  /**
   * Makes a slot, which waits for the transactions that are running.
   *
   * @param slot its name, and then {@code TEMPORARY} if it is to end at once
   */
  ExportedSnapshot(Database database, String slot, Function<SourceTable, Relation> relations) {
    this.relations = relations;
    Database replication =
        database.with(
            Map.of(
                "replication",
                "database",
                "preferQueryMode",
                "simple",
                "assumeMinServerVersion",
                "9.4"));
    session = PostgresSource.connect(database);
    try (Session maker = PostgresSource.connect(replication)) {
      Export export =
          maker
              .first(
                  "CREATE_REPLICATION_SLOT " + slot + " LOGICAL pgoutput EXPORT_SNAPSHOT",
                  row ->
                      new Export(
                          LogSequenceNumber.valueOf(row.getString("consistent_point")).asLong(),
                          row.getString("snapshot_name")))
              .orElseThrow();
      position = export.position;
      session.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
      session.execute("SET TRANSACTION SNAPSHOT " + session.literal(export.name));
      horizon = horizon();
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public long time() {
    return horizon.time;
  }

  @Override
  public boolean holds(Change.Begin transaction) {
    int id = (int) Long.parseLong(transaction.id().replaceFirst(":.*", ""));
    return id - horizon.next < 0 && !horizon.running.contains(id);
  }

  @Override
  public void read(SourceTable table, List<String> columns, Consumer<List<@Nullable String>> rows) {
    session.copyOut(
        "COPY (SELECT %s FROM %s) TO STDOUT"
            .formatted(
                columns.stream().map(Names::quote).collect(joining(", ")),
                relations.apply(table).only()),
        line -> rows.accept(CopyText.values(line, columns.size())));
  }

  @Override
  public void close() {
    session.close();
  }

  private Horizon horizon() {
    return session
        .first(
            """
            SELECT (extract(epoch FROM now()) * 1000000)::bigint, pg_snapshot_xmax(s)::text,
                   ARRAY(SELECT pg_snapshot_xip(s)::text::bigint)
            FROM pg_current_snapshot() s""",
            row ->
                new Horizon(
                    row.getLong(1),
                    (int) row.getLong(2),
                    Stream.of((Long[]) row.getArray(3).getArray())
                        .map(Long::intValue)
                        .collect(toSet())))
        .orElseThrow();
  }
}
