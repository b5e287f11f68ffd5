package dev.sluice.catalog.ledger;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.project.Definition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The ledger's datasets: each one's definition, and how far its lane has come. */
public final class Datasets {
  private final Session session;
  private final String table;

  /**
   * One dataset.
   *
   * @param id tells which track its lane runs on
   * @param generation names its stream state; a batch of another generation is never committed
   * @param restored whether that generation's state has been read from Postgres
   * @param lastBatch the number of the last batch that was committed
   */
  public record Entry(
      int id,
      Definition definition,
      long generation,
      boolean restored,
      long lastBatch,
      Optional<Parked> parked) {
    public String name() {
      return definition.dataset();
    }

    /** Returns the track of its lane. The datasets of a source share one, to commit together. */
    public int track(Epoch epoch) {
      return Math.floorMod(
          definition.source().map(String::hashCode).orElse(id - 1), epoch.tracks());
    }
  }

  /** A batch that Postgres refuses, and that the lane's later batches wait behind. */
  public record Parked(Optional<Delivery> delivery, String cause, UUID attempt) {
    /** Words the cause and the ways out. */
    public String describe(String dataset) {
      if (delivery.filter(Delivery::streaming).isPresent()) {
        return "Postgres refuses rows of %s: %s. They wait, and Sluice tries again whenever it runs"
            .formatted(delivery.get().name(), cause);
      }
      return "Postgres refuses %s: %s. Sluice tries again whenever it runs; `sluice %s` gives it up"
          .formatted(
              delivery.map(Delivery::name).orElse("a correction"),
              cause,
              delivery
                  .map(parked -> "undo " + dataset + " " + parked.name())
                  .orElse("recover " + dataset));
    }
  }

  public Datasets(Session session) {
    this.session = session;
    this.table = session.names().meta("datasets");
  }

  public List<Entry> all() {
    return session.query("SELECT * FROM " + table + " ORDER BY id", Datasets::entry);
  }

  public Optional<Entry> find(String dataset) {
    return session.first("SELECT * FROM " + table + " WHERE dataset = ?", Datasets::entry, dataset);
  }

  /**
   * Finds a dataset, and keeps others from changing it or its tables until the transaction ends.
   */
  public Optional<Entry> lock(String dataset) {
    return session.first(
        "SELECT * FROM " + table + " WHERE dataset = ? FOR NO KEY UPDATE",
        Datasets::entry,
        dataset);
  }

  /** Records a dataset's first or next revision. */
  public void define(Definition definition) {
    String json = Json.write(definition);
    if (session.update(
            "UPDATE " + table + " SET definition = ?::jsonb WHERE dataset = ?",
            json,
            definition.dataset())
        == 0) {
      session.update(
          "INSERT INTO " + table + " (dataset, definition) VALUES (?, ?::jsonb)",
          definition.dataset(),
          json);
    }
    session.update(
        "INSERT INTO "
            + session.names().meta("definitions")
            + " (dataset, revision, definition) VALUES (?, ?, ?::jsonb)",
        definition.dataset(),
        definition.revision(),
        json);
  }

  /**
   * Disowns a dataset's stream state and its batches under way, until it is restored from Postgres.
   */
  public void startGeneration(String dataset) {
    session.update(
        "UPDATE "
            + table
            + " SET generation = greatest(generation + 1, "
            + session.names().meta("now_micros")
            + "()), restored = false, parked = NULL WHERE dataset = ?",
        dataset);
  }

  /** Records that a batch is committed. */
  public void advance(String dataset, long batch) {
    session.update(
        "UPDATE " + table + " SET last_batch = ?, restored = true, parked = NULL WHERE dataset = ?",
        batch,
        dataset);
  }

  public void park(String dataset, long generation, Parked parked) {
    session.update(
        "UPDATE " + table + " SET parked = ?::jsonb WHERE dataset = ? AND generation = ?",
        Json.write(parked),
        dataset,
        generation);
  }

  /** Removes a dataset and all that the ledger holds about it. */
  public void forget(String dataset) {
    session.update(
        "DELETE FROM " + session.names().meta("observations") + " WHERE dataset = ?", dataset);
    session.update(
        "DELETE FROM " + session.names().meta("rejects") + " WHERE dataset = ?", dataset);
    new Streams(session).forget(Streams.ofEvents(dataset));
    session.update("DELETE FROM " + table + " WHERE dataset = ?", dataset);
  }

  private static Entry entry(ResultSet row) throws SQLException {
    return new Entry(
        row.getInt("id"),
        Json.read(row.getString("definition"), Definition.class),
        row.getLong("generation"),
        row.getBoolean("restored"),
        row.getLong("last_batch"),
        Optional.ofNullable(row.getString("parked")).map(json -> Json.read(json, Parked.class)));
  }
}
