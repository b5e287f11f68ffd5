package dev.sluice.catalog.ledger;

import dev.sluice.catalog.Session;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** The digests of the ids of recent events and requests, which make a resend harmless. */
public final class EventIds {
  private final Session session;
  private final String table;

  public EventIds(Session session) {
    this.session = session;
    this.table = session.names().meta("event_ids");
  }

  /** Returns the statement that takes one digest on each line. */
  public String copyStatement() {
    return "COPY " + table + " (id) FROM STDIN";
  }

  public Set<UUID> known(List<UUID> ids) {
    if (ids.isEmpty()) {
      return Set.of();
    }
    // The subquery with a limit keeps to the index, however stale the table's statistics are.
    return Set.copyOf(
        session.query(
            "SELECT given FROM unnest(?::uuid[]) given, LATERAL (SELECT FROM "
                + table
                + " WHERE id = given LIMIT 1) found",
            row -> row.getObject(1, UUID.class),
            (Object) ids.toArray(UUID[]::new)));
  }

  /** Binds a request's key to its content, and tells whether no other content has it. */
  public boolean claim(String dataset, String key, String digest) {
    return session.holds(
        "INSERT INTO "
            + session.names().meta("request_keys")
            + " AS known (dataset, key, digest) VALUES (?, ?, ?)"
            + " ON CONFLICT (dataset, key) DO UPDATE SET digest = known.digest RETURNING digest = ?",
        dataset,
        key,
        digest,
        digest);
  }

  /** Counts back from the newest id, so that a resend is still known after Sluice has rested. */
  public void prune() {
    session.update(
        "DELETE FROM %s WHERE stored_at < (SELECT max(stored_at) FROM %1$s) - interval '8 days'"
            .formatted(table));
    session.update(
        "DELETE FROM "
            + session.names().meta("request_keys")
            + " WHERE stored_at < now() - interval '7 days'");
  }
}
