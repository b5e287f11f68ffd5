package dev.sluice.ingest.upload;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.codec.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The ledger's uploads: being received, queued, and done. */
public final class Uploads {
  private final Session session;
  private final String table;

  /** What Kafka holds for uploads that are not done. */
  record Backlog(long uploads, long bytes) {}

  public Uploads(Session session) {
    this.session = session;
    this.table = session.names().meta("uploads");
  }

  public Optional<Upload> find(String dataset, UUID id) {
    return where("dataset = ? AND id = ? AND state <> 'receiving'", dataset, id).stream()
        .findFirst();
  }

  /** Returns those that wait to be relayed, in order of arrival. */
  public List<Upload> queued() {
    return where("state = 'queued' ORDER BY queued_at");
  }

  Optional<Upload> findByKey(String dataset, String key) {
    return where("dataset = ? AND idempotency_key = ?", dataset, key).stream().findFirst();
  }

  Backlog backlog() {
    return session
        .first(
            "SELECT count(*), sum(size_bytes) FROM " + table + " WHERE state <> 'done'",
            row -> new Backlog(row.getLong(1), row.getLong(2)))
        .orElseThrow();
  }

  /** Keeps the topic from being purged beyond an offset. */
  void begin(UUID id, String dataset, long fromOffset) {
    session.update(
        "INSERT INTO " + table + " (id, dataset, from_offset) VALUES (?, ?, ?)",
        id,
        dataset,
        fromOffset);
  }

  void received(UUID id, long bytes) {
    session.update(
        "UPDATE " + table + " SET size_bytes = ?, changed_at = now() WHERE id = ?", bytes, id);
  }

  /**
   * Queues an upload, unless another has taken its key meanwhile. Returns whichever stands, and
   * nothing if this one has been given up.
   */
  Optional<Upload> queue(
      UUID id, String dataset, Upload.Content content, long sizeBytes, Optional<String> key) {
    try {
      session.update(
          "UPDATE "
              + table
              + " SET state = 'queued', content = ?::jsonb, size_bytes = ?, idempotency_key = ?, queued_at = clock_timestamp() WHERE id = ?",
          Json.write(content),
          sizeBytes,
          key.orElse(null),
          id);
      return find(dataset, id);
    } catch (PostgresException e) {
      if (!e.state().equals("23505")) {
        throw e;
      }
      return key.flatMap(taken -> findByKey(dataset, taken));
    }
  }

  /** Forgets an upload, unless it has been queued. */
  void abandon(UUID id) {
    session.update("DELETE FROM " + table + " WHERE id = ? AND state = 'receiving'", id);
  }

  void start(UUID id, long afterBatch) {
    session.update(
        "UPDATE " + table + " SET after_batch = coalesce(after_batch, ?) WHERE id = ?",
        afterBatch,
        id);
  }

  void read(UUID id, long bytes) {
    session.update("UPDATE " + table + " SET read_bytes = ? WHERE id = ?", bytes, id);
  }

  /** Records a result. A refusal has changed nothing, so it frees the key for another try. */
  void record(UUID id, Upload.Result result) {
    Receipt.Outcome outcome = result.receipt().outcome();
    session.update(
        "UPDATE "
            + table
            + " SET state = ?, result = ?, idempotency_key = CASE WHEN ? THEN idempotency_key END, changed_at = now() WHERE id = ? AND state = 'queued'",
        outcome == Receipt.Outcome.PARKED ? "queued" : "done",
        Json.write(result),
        outcome != Receipt.Outcome.REFUSED,
        id);
  }

  /** Forgets old results, and the uploads of a process that died while it received them. */
  void prune() {
    session.update(
        "DELETE FROM "
            + table
            + " WHERE state = 'receiving' AND changed_at < now() - interval '1 hour'"
            + " OR state = 'done' AND changed_at < now() - interval '7 days'");
  }

  /** Returns the first offset that an upload may still need, given the topic's end beforehand. */
  long firstNeeded(long endOffset) {
    return session
        .first(
            "SELECT least(min(from_offset), ?) FROM " + table + " WHERE state <> 'done'",
            row -> row.getLong(1),
            endOffset)
        .orElseThrow();
  }

  private List<Upload> where(String condition, Object... parameters) {
    return session.query(
        "SELECT * FROM " + table + " WHERE " + condition, Uploads::upload, parameters);
  }

  private static Upload upload(ResultSet row) throws SQLException {
    return new Upload(
        row.getObject("id", UUID.class),
        row.getString("dataset"),
        Json.read(row.getString("content"), Upload.Content.class),
        row.getLong("size_bytes"),
        row.getLong("read_bytes"),
        Optional.ofNullable(row.getObject("after_batch", Long.class)),
        Optional.ofNullable(row.getString("result"))
            .map(json -> Json.read(json, Upload.Result.class)));
  }
}
