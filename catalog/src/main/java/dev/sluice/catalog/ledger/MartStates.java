package dev.sluice.catalog.ledger;

import dev.sluice.catalog.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;

/** The ledger's marts, as {@code status} shows them. */
public final class MartStates {
  private final Session session;

  /**
   * One mart.
   *
   * @param way how it is maintained
   * @param since when it became stale
   * @param ageSeconds for how long it has been stale; 0 if it is not
   * @param cause why it is stale
   * @param refreshedAt when it was last computed; empty if its query has never succeeded
   */
  public record State(
      String name,
      String way,
      boolean stale,
      Optional<Instant> since,
      long ageSeconds,
      Optional<String> cause,
      Optional<Instant> refreshedAt) {}

  public MartStates(Session session) {
    this.session = session;
  }

  /** Returns the marts that are maintained, by name. */
  public List<State> all() {
    return session.query(
        "SELECT mart, way, stale, stale_since, stale_cause, refreshed_at, extract(epoch FROM clock_timestamp() - stale_since)::bigint AS age FROM "
            + session.names().meta("marts")
            + " ORDER BY mart",
        row ->
            new State(
                row.getString("mart"),
                row.getString("way"),
                row.getBoolean("stale"),
                instant(row, "stale_since"),
                row.getLong("age"),
                Optional.ofNullable(row.getString("stale_cause")),
                instant(row, "refreshed_at")));
  }

  /** Returns the names of the marts whose queries read a dataset or mart. */
  public List<String> reading(String input) {
    return session.query(
        "SELECT mart FROM "
            + session.names().meta("marts")
            + " WHERE ? = ANY (inputs) ORDER BY mart",
        row -> row.getString(1),
        input);
  }

  private static Optional<Instant> instant(ResultSet row, String column) throws SQLException {
    return Optional.ofNullable(row.getObject(column, OffsetDateTime.class))
        .map(OffsetDateTime::toInstant);
  }
}
