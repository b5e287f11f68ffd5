package dev.sluice.ingest.singer.source;

import dev.sluice.catalog.Session;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.OptionalInt;

/** The ledger's record of one source's runs. */
final class TapRuns {
  private static final int KEPT_RUNS = 1000;

  private final Session session;
  private final String source;
  private final String table;

  /** How a run can end. */
  enum Status {
    SUCCEEDED,
    FAILED,
    INTERRUPTED
  }

  /** A run that has succeeded or failed. */
  record Ended(long id, Instant at, Optional<String> problem) {}

  TapRuns(Session session, String source) {
    this.session = session;
    this.source = source;
    this.table = session.names().meta("singer_runs");
  }

  /** Asks for a run, and returns a number below that run's id. */
  long request() {
    return add("requested");
  }

  boolean isRequested() {
    return session.holds(
        "SELECT EXISTS (SELECT FROM " + table + " WHERE source = ? AND status = 'requested')",
        source);
  }

  /** Records the start of a run. The caller holds the source's lock, so no other is running. */
  long start() {
    session.update(
        "UPDATE " + table + " SET status = 'interrupted' WHERE source = ? AND status = 'running'",
        source);
    session.update(
        "DELETE FROM %1$s WHERE id IN (SELECT id FROM %1$s WHERE source = ? ORDER BY id DESC OFFSET %2$d)"
            .formatted(table, KEPT_RUNS),
        source);
    return add("running");
  }

  /** Records the end of a run. Unless it was interrupted, it answers the requests before it. */
  void end(long run, Status status, TapProcess tap, long records, Optional<String> problem) {
    OptionalInt exitCode = tap.exitCode(Duration.ZERO);
    session.atomically(
        () -> {
          session.update(
              "UPDATE "
                  + table
                  + " SET status = lower(?), ended_at = clock_timestamp(), exit_code = ?::integer, records = ?, problem = ?, stderr = ? WHERE id = ?",
              status.name(),
              exitCode.isPresent() ? exitCode.getAsInt() : null,
              records,
              problem.map(text -> text.replace('\0', ' ')).orElse(null),
              tap.stderr(),
              run);
          if (status != Status.INTERRUPTED) {
            session.update(
                "DELETE FROM " + table + " WHERE source = ? AND status = 'requested' AND id < ?",
                source,
                run);
          }
        });
  }

  Optional<Ended> lastEnded() {
    return session.first(
        "SELECT id, ended_at, problem FROM "
            + table
            + " WHERE source = ? AND status IN ('succeeded', 'failed') ORDER BY id DESC LIMIT 1",
        row ->
            new Ended(
                row.getLong(1),
                row.getObject(2, OffsetDateTime.class).toInstant(),
                Optional.ofNullable(row.getString(3))),
        source);
  }

  private long add(String status) {
    return session
        .first(
            "INSERT INTO " + table + " (source, status) VALUES (?, ?) RETURNING id",
            row -> row.getLong(1),
            source,
            status)
        .orElseThrow();
  }
}
