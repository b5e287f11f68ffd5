package dev.sluice.catalog.ledger;

import dev.sluice.catalog.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** The ledger's streams: how far each has come, and what holds it up. */
public final class Streams {
  private final Session session;
  private final String table;

  /** One stream. Its position is whatever its source needs to resume. */
  public record Entry(
      String name,
      Optional<UUID> lastSpan,
      Optional<String> position,
      Optional<Instant> committedAt,
      Optional<String> problem) {}

  public Streams(Session session) {
    this.session = session;
    this.table = session.names().meta("streams");
  }

  /** Returns the name of the stream that carries a dataset's events. */
  public static String ofEvents(String dataset) {
    return dataset + " events";
  }

  public List<Entry> all() {
    return session.query("SELECT * FROM " + table + " ORDER BY stream", Streams::entry);
  }

  public Optional<Entry> find(String stream) {
    return session.first("SELECT * FROM " + table + " WHERE stream = ?", Streams::entry, stream);
  }

  public Optional<String> position(String stream) {
    return find(stream).flatMap(Entry::position);
  }

  /** Records a span as the stream's last, and tells whether it continues the one before. */
  public boolean advance(
      String stream, UUID span, Optional<UUID> after, Optional<String> position) {
    if (after.isEmpty()) {
      session.update(
          "INSERT INTO " + table + " (stream) VALUES (?) ON CONFLICT DO NOTHING", stream);
    }
    return session.update(
            "UPDATE "
                + table
                + " SET last_span = ?, position = coalesce(?, position), committed_at = clock_timestamp(), problem = NULL"
                + " WHERE stream = ? AND (? OR last_span = ?::uuid)",
            span,
            position.orElse(null),
            stream,
            after.isEmpty(),
            after.orElse(null))
        == 1;
  }

  /** Sets a position by hand. Spans that are under way no longer continue the stream. */
  public void move(String stream, String position) {
    session.update(
        "INSERT INTO "
            + table
            + " (position, stream) VALUES (?, ?) ON CONFLICT (stream) DO UPDATE SET position = excluded.position, last_span = NULL, problem = NULL",
        position,
        stream);
  }

  public void note(String stream, String problem) {
    session.update(
        "INSERT INTO "
            + table
            + " (stream, problem, problem_at) VALUES (?, ?, clock_timestamp())"
            + " ON CONFLICT (stream) DO UPDATE SET problem = excluded.problem, problem_at = excluded.problem_at",
        stream,
        problem.replace('\0', ' '));
  }

  /** Returns the time on the clock by which problems are noted. */
  public Instant now() {
    return session
        .first(
            "SELECT clock_timestamp()", row -> row.getObject(1, OffsetDateTime.class).toInstant())
        .orElseThrow();
  }

  /** Returns, by stream, the problems that have been found since a time. */
  public Map<String, String> problemsSince(Instant time, List<String> streams) {
    Map<String, String> problems = new TreeMap<>();
    session
        .query(
            "SELECT stream, problem FROM "
                + table
                + " WHERE problem IS NOT NULL AND problem_at >= ? AND stream = ANY (?)",
            row -> Map.entry(row.getString(1), row.getString(2)),
            time.atOffset(ZoneOffset.UTC),
            streams.toArray(String[]::new))
        .forEach(problem -> problems.put(problem.getKey(), problem.getValue()));
    return problems;
  }

  public void clearProblem(String stream) {
    session.update(
        "UPDATE " + table + " SET problem = NULL WHERE stream = ? AND problem IS NOT NULL", stream);
  }

  public void forget(String stream) {
    session.update("DELETE FROM " + table + " WHERE stream = ?", stream);
  }

  private static Entry entry(ResultSet row) throws SQLException {

    return new Entry(
        row.getString("stream"),
        Optional.ofNullable(row.getObject("last_span", UUID.class)),
        Optional.ofNullable(row.getString("position")),
        Optional.ofNullable(row.getObject("committed_at", OffsetDateTime.class))
            .map(OffsetDateTime::toInstant),
        Optional.ofNullable(row.getString("problem")));
  }
}
