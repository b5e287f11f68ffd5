package dev.sluice.builder.period;

import static java.util.stream.Collectors.joining;

import dev.sluice.builder.mart.Deltas;
import dev.sluice.builder.table.PartitionedTable;
import dev.sluice.builder.table.TableColumn;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Cadences;
import dev.sluice.catalog.ledger.Cadences.Partitioned;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.row.Timestamps;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.stream.LongStream;

/** The table of a dataset with {@code partition_by}, at one moment. */
public final class Facts {
  private static final int MAX_PARTITIONS = 1000;

  private final Session session;
  private final String dataset;
  private final Partitioned state;
  private final Definition.Field column;
  private final Partitions partitions;

  /** The zone in which the column's values are divided into periods. */
  private final ZoneId zone;

  /** The least value that is kept. */
  private final long oldest;

  private Facts(Session session, Definition definition, Partitioned state, Instant now) {
    this.session = session;
    this.state = state;
    dataset = definition.dataset();
    column = definition.fields().get(state.field());
    partitions =
        new Partitions(
            session,
            PartitionedTable.periods(session.names(), dataset),
            dataset,
            column.type().toString());
    ZoneId projectZone = ZoneId.of(state.timeZone());
    zone = column.type().kind() == ColumnType.Kind.TIMESTAMPTZ ? projectZone : ZoneOffset.UTC;
    oldest =
        state
            .cadence()
            .oldest(LocalDateTime.ofInstant(now, projectZone))
            .map(start -> Micros.of(start.atZone(zone).toInstant()))
            .map(start -> Math.max(start, state.expiredBefore()))
            .orElse(Micros.ALWAYS);
  }

  /** Returns a dataset's table, if it is partitioned. */
  public static Optional<Facts> of(Session session, Definition definition, Instant now) {
    return new Cadences(session)
        .find(definition.dataset(), Partitioned.class)
        .map(state -> new Facts(session, definition, state, now));
  }

  /** Returns the value by which a row is partitioned. NULL never expires, as infinity does not. */
  public long value(byte[] row) {
    int start = 0;
    for (int field = 0; field < state.field(); field++) {
      start = cellEnd(row, start) + 1;
    }
    return row[start] == '\\' ? Micros.NEVER : Timestamps.parseUtc(row, start, cellEnd(row, start));
  }

  public boolean keeps(long value) {
    return value >= oldest;
  }

  /** Makes the partitions that rows with these values lack. The dataset is locked. */
  public void makeRoom(LongStream values) {
    partitions.extend(
        values
            .filter(value -> PartitionedTable.FROM <= value && value < PartitionedTable.UNTIL)
            .toArray(),
        state.cadence().every(),
        zone,
        MAX_PARTITIONS,
        true);
  }

  boolean hasExpiredRows() {
    return oldest > state.expiredBefore();
  }

  /** Deletes the expired rows, and returns their number. The dataset is locked. */
  long expire(Deltas deltas) {
    String table = session.names().table(dataset);
    String rows =
        "%s t WHERE %s < '%s'".formatted(table, Names.quote(column.name()), Timestamps.utc(oldest));
    // Deliveries that share a name are counted together, under the last of them.
    session.update(
        """
        UPDATE %1$s d SET expired = expired + count
        FROM (SELECT _delivery, count(*) FROM %2$s GROUP BY 1) gone
        JOIN (SELECT delivery, max(id) AS id FROM %1$s WHERE dataset = ? AND status = 'loaded' GROUP BY 1) last ON delivery = _delivery
        WHERE d.dataset = ? AND d.id = last.id"""
            .formatted(session.names().meta("deliveries"), rows),
        dataset,
        dataset);
    String columns =
        TableColumn.of(session, table).stream().map(TableColumn::quoted).collect(joining(", "));
    long expired = deltas.write(Deltas.REMOVED, "DELETE FROM " + rows, columns, dataset);
    new Cadences(session)
        .save(dataset, new Partitioned(state.field(), state.cadence(), state.timeZone(), oldest));
    return expired;
  }

  void dropExpiredPartitions() {
    partitions.dropBefore(state.expiredBefore(), dataset);
  }

  private static int cellEnd(byte[] row, int start) {
    int end = start;
    while (end < row.length && row[end] != '\t') {
      end++;
    }
    return end;
  }
}
