package dev.sluice.catalog.statistics;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.codec.Json;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The ledger's statistics of one dataset's deliveries. */
public final class StoredStatistics {
  private final Session session;
  private final String dataset;
  private final String table;

  /**
   * One column of one delivery.
   *
   * @param field the column's id, which outlasts its name
   * @param summary what the figures came from, kept while a replay may add rows to them
   */
  public record Entry(int field, ColumnStatistics figures, Optional<byte[]> summary) {}

  public StoredStatistics(Session session, String dataset) {
    this.session = session;
    this.dataset = dataset;
    this.table = session.names().meta("statistics");
  }

  public List<Entry> of(long delivery) {
    return session.query(
        "SELECT field, figures, summary FROM "
            + table
            + " WHERE dataset = ? AND delivery_id = ? ORDER BY field",
        row ->
            new Entry(
                row.getInt(1),
                Json.read(row.getString(2), ColumnStatistics.class),
                Optional.ofNullable(row.getBytes(3))),
        dataset,
        delivery);
  }

  /** Stores a delivery's statistics, in place of those it had. */
  public void put(long delivery, List<Entry> entries) {
    forget(delivery);
    session.update(
        "INSERT INTO "
            + table
            + " (dataset, delivery_id, field, figures, summary) SELECT ?, ?, * FROM unnest(?, ?::jsonb[], ?)",
        dataset,
        delivery,
        entries.stream().mapToInt(Entry::field).toArray(),
        entries.stream().map(entry -> Json.write(entry.figures())).toArray(String[]::new),
        entries.stream().map(entry -> entry.summary().orElse(null)).toArray(byte[][]::new));
  }

  public void forget(long delivery) {
    session.update(
        "DELETE FROM " + table + " WHERE dataset = ? AND delivery_id = ?", dataset, delivery);
  }

  /** Returns the deliveries that have statistics, in order of time. */
  List<Delivery> deliveries() {
    Set<Long> ids =
        new HashSet<>(
            session.query(
                "SELECT DISTINCT delivery_id FROM " + table + " WHERE dataset = ?",
                row -> row.getLong(1),
                dataset));
    return new Deliveries(session)
        .of(dataset).stream()
            .map(Deliveries.Entry::delivery)
            .filter(delivery -> ids.contains(delivery.id()))
            .sorted(Comparator.comparingLong(Delivery::time))
            .toList();
  }
}
