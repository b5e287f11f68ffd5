package dev.sluice.catalog.ledger;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Coverage;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Source;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.row.Timestamps;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The ledger's deliveries. */
public final class Deliveries {
  private final Session session;
  private final String table;

  /** One row of the table. */
  public record Entry(
      Delivery delivery, Optional<Source> source, Counts counts, Optional<String> message) {}

  private record Detail(long time, Delivery.Traits traits, Optional<Source> source) {}

  public Deliveries(Session session) {
    this.session = session;
    this.table = session.names().meta("deliveries");
  }

  /** Returns a dataset's deliveries in order of arrival. */
  public List<Entry> of(String dataset) {
    return session.query(
        "SELECT * FROM " + table + " WHERE dataset = ? ORDER BY id", Deliveries::entry, dataset);
  }

  /** Returns the deliveries that are known by one period or name, in order of arrival. */
  public List<Entry> of(String dataset, String identity) {
    return session.query(
        "SELECT * FROM " + table + " WHERE dataset = ? AND identity = ? ORDER BY id",
        Deliveries::entry,
        dataset,
        identity);
  }

  /** Returns the delivery that a user means by a name: the latest, and a loaded one if possible. */
  public Entry named(String dataset, String name, ZoneId zone) {
    Predicate<Delivery> named = Delivery.named(name, zone);
    return of(dataset).stream()
        .filter(entry -> named.test(entry.delivery()))
        .max(
            Comparator.comparing((Entry entry) -> entry.delivery().loaded())
                .thenComparing(entry -> entry.delivery().id()))
        .orElseThrow(
            () ->
                new ConfigurationException(
                    "Cannot find the delivery '%s' of %s; `sluice status` lists the deliveries"
                        .formatted(name, dataset)));
  }

  public Optional<Entry> find(String dataset, long id) {
    return session.first(
        "SELECT * FROM " + table + " WHERE dataset = ? AND id = ?", Deliveries::entry, dataset, id);
  }

  /** Returns the names of a dataset's deliveries by their ids. */
  public Map<Long, String> names(String dataset) {
    Map<Long, String> names = new HashMap<>();
    session
        .query(
            "SELECT id, delivery FROM " + table + " WHERE dataset = ?",
            row -> Map.entry(row.getLong(1), row.getString(2)),
            dataset)
        .forEach(name -> names.put(name.getKey(), name.getValue()));
    return names;
  }

  /** Returns the streams of all datasets, by dataset. */
  public Map<String, Entry> streams() {
    Map<String, Entry> streams = new TreeMap<>();
    session
        .query(
            "SELECT * FROM " + table + " WHERE id = ?",
            row -> Map.entry(row.getString("dataset"), entry(row)),
            Delivery.STREAM)
        .forEach(stream -> streams.put(stream.getKey(), stream.getValue()));
    return streams;
  }

  /** Adds to the running counts of a dataset's stream. */
  public void streamed(String dataset, Delivery stream, Counts counts) {
    if (session.update(
            """
            UPDATE %s SET rows_read = rows_read + ?, inserted = inserted + ?, updated = updated + ?, deleted = deleted + ?,
              unchanged = unchanged + ?, filtered = filtered + ?, rejected = rejected + ?, committed_at = clock_timestamp()
            WHERE dataset = ? AND id = ?"""
                .formatted(table),
            counts.read(),
            counts.inserted(),
            counts.updated(),
            counts.deleted(),
            counts.unchanged(),
            counts.filtered(),
            counts.rejected(),
            dataset,
            stream.id())
        == 0) {
      add(dataset, new Entry(stream, Optional.empty(), counts, Optional.empty()), stream.time());
    }
  }

  /** Has a stream that has loaded nothing cover the fields of a dataset that was made anew. */
  public void resetStream(Definition definition) {
    session.update(
        "UPDATE "
            + table
            + " SET detail = jsonb_set(detail, '{traits,coverage}', ?::jsonb) WHERE dataset = ? AND id = ?",
        Json.write(new Coverage(definition.fields().size(), List.of())),
        definition.dataset(),
        Delivery.STREAM);
  }

  /** Records a delivery, in place of an earlier attempt at it that was refused. */
  public void add(String dataset, Entry entry, long receivedMicros) {
    Delivery delivery = entry.delivery();
    Counts counts = entry.counts();
    session
        .query(
            "DELETE FROM "
                + table
                + " WHERE dataset = ? AND identity = ? AND status = 'refused' RETURNING id",
            row -> row.getLong(1),
            dataset,
            delivery.identity())
        .forEach(refused -> new Rejects(session).forget(dataset, refused));
    session.update(
        """
        INSERT INTO %s (dataset, delivery, status, rows_read, inserted, updated, deleted, unchanged, filtered, rejected,
                        message, origin, digest, valid_from, received_at, id, identity, detail)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::timestamptz, ?::timestamptz, ?, ?, ?::jsonb)"""
            .formatted(table),
        dataset,
        delivery.name(),
        delivery.status().label(),
        counts.read(),
        counts.inserted(),
        counts.updated(),
        counts.deleted(),
        counts.unchanged(),
        counts.filtered(),
        counts.rejected(),
        entry.message().orElse(null),
        entry.source().map(Source::location).orElse(""),
        delivery.digest(),
        Timestamps.utc(delivery.time()),
        Timestamps.utc(receivedMicros),
        delivery.id(),
        delivery.identity(),
        Json.write(new Detail(delivery.time(), delivery.traits(), entry.source())));
  }

  /** Records that a delivery was undone or replaced. Its rejected rows go with it. */
  public void withdraw(String dataset, long id, Delivery.Status status) {
    session.update(
        "UPDATE "
            + table
            + " SET status = ?, withdrawn_at = clock_timestamp() WHERE dataset = ? AND id = ?",
        status.label(),
        dataset,
        id);
    new Rejects(session).forget(dataset, id);
  }

  /** Moves the rows of a replay from a delivery's rejected count to where they ended. */
  public void replayed(String dataset, Delivery delivery, Counts counts) {
    session.update(
        """
        UPDATE %s SET inserted = inserted + ?, updated = updated + ?, deleted = deleted + ?,
                      unchanged = unchanged + ?, filtered = filtered + ?, rejected = rejected + ?,
                      detail = jsonb_set(detail, '{traits}', ?::jsonb)
        WHERE dataset = ? AND id = ?"""
            .formatted(table),
        counts.inserted(),
        counts.updated(),
        counts.deleted(),
        counts.unchanged(),
        counts.filtered(),
        counts.rejected() - counts.read(),
        Json.write(delivery.traits()),
        dataset,
        delivery.id());
  }

  /** Reads a row that has all of the table's columns. */
  public static Entry entry(ResultSet row) throws SQLException {
    Detail detail = Json.read(row.getString("detail"), Detail.class);
    return new Entry(
        new Delivery(
            row.getLong("id"),
            row.getString("delivery"),
            row.getString("identity"),
            row.getString("digest"),
            detail.time(),
            Delivery.Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)),
            detail.traits()),
        detail.source(),
        new Counts(
            row.getLong("rows_read"),
            row.getLong("inserted"),
            row.getLong("updated"),
            row.getLong("deleted"),
            row.getLong("unchanged"),
            row.getLong("filtered"),
            row.getLong("rejected")),
        Optional.ofNullable(row.getString("message")));
  }
}
