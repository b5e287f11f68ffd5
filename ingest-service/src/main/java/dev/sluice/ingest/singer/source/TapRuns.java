package dev.sluice.ingest.singer.source;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.OptionalInt;
import dev.sluice.catalog.Session;
import java.time.ZoneOffset;

/** The ledger's record of one source's runs. */
final class TapRuns {
  private static final int KEPT_RUNS = 1000;

  private final Session session;
  private final String source;
  private final String table;

  TapRuns(Session session, String source) {
    this.session = session;
    this.source = source;
    this.table = session.names().meta("singer_runs");
  }

  /** Records the start of a run. The caller holds the source's lock, so no other is running. */
  long start() {
    session.update("UPDATE " + table + " SET status = 'interrupted' WHERE source = ? AND status = 'running'", source);
    session.update(
        "DELETE FROM %1$s WHERE id IN (SELECT id FROM %1$s WHERE source = ? ORDER BY id DESC OFFSET %2$d)".formatted(table, KEPT_RUNS - 1), source);
    return session.first("INSERT INTO " + table + " (source) VALUES (?) RETURNING id", row -> row.getLong(1), source).orElseThrow();
  }

  void end(long run, String status, OptionalInt exitCode, long records, Optional<String> problem, String stderr) {
    session.update(
        "UPDATE " + table + " SET status = ?, ended_at = clock_timestamp(), exit_code = ?::integer, records = ?, problem = ?, stderr = ? WHERE id = ?",
        status, exitCode.isPresent() ? exitCode.getAsInt() : null, records, problem.map(text -> text.replace('\0', ' ')).orElse(null), stderr, run);
  }

  /** Returns when the last run that was not interrupted came to its end. */
  Optional<Instant> lastEnd() {
    return session.first(
        "SELECT ended_at FROM " + table + " WHERE source = ? AND status IN ('succeeded', 'failed') ORDER BY id DESC LIMIT 1",
        row -> row.getObject(1, OffsetDateTime.class).toInstant(),
        source);
  }

  boolean succeededSince(Instant start) {
    return session.holds(
        "SELECT EXISTS (SELECT FROM " + table + " WHERE source = ? AND status = 'succeeded' AND started_at >= ?)", source, start.atOffset(ZoneOffset.UTC));
  }
}
