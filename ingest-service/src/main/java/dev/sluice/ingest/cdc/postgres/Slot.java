package dev.sluice.ingest.cdc.postgres;

import dev.sluice.catalog.Session;
import dev.sluice.ingest.publish.Pause;
import dev.sluice.schemas.error.RefusedException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.postgresql.replication.LogSequenceNumber;

/** A source's replication slot, which holds its log from the last position that was confirmed. */
final class Slot {
  /** The reader of a process that has just ended may linger for a moment. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Session session;
  private final String name;

  Slot(Session session, String name) {
    this.session = session;
    this.name = name;
  }

  /** Moves the slot on to a position, unless it is gone, has lost its log, or is past there. */
  boolean advance(long position) {
    awaitRelease();
    String lsn = LogSequenceNumber.valueOf(position).asString();
    // A position past the log's end belongs to a database that has been restored since.
    boolean intact =
        session.holds(
            """
            SELECT wal_status <> 'lost' AND ?::pg_lsn BETWEEN confirmed_flush_lsn AND pg_current_wal_flush_lsn()
            FROM pg_replication_slots WHERE slot_name = ?""",
            lsn,
            name);
    return intact
        && session.holds("SELECT pg_replication_slot_advance(?, ?::pg_lsn) IS NOT NULL", name, lsn);
  }

  /** A slot that is gone, or has lost its log, retains nothing. */
  long retainedBytes() {
    return session
        .first(
            "SELECT pg_current_wal_lsn() - restart_lsn FROM pg_replication_slots WHERE slot_name = ?",
            row -> row.getLong(1),
            name)
        .orElse(0L);
  }

  /** Drops the slot, and tells whether there was one. */
  boolean drop() {
    awaitRelease();
    return session.holds(
        "SELECT pg_drop_replication_slot(slot_name) IS NOT NULL FROM pg_replication_slots WHERE slot_name = ?",
        name);
  }

  private void awaitRelease() {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      Optional<Integer> reader =
          session.first(
              "SELECT active_pid FROM pg_replication_slots WHERE slot_name = ? AND active",
              row -> row.getInt(1),
              name);
      if (reader.isEmpty()) {
        return;
      }
      if (Instant.now().isAfter(deadline)) {
        throw new RefusedException(
            "Cannot take the replication slot %s, which another process reads. Stop that; if it is a copy of this project, give one of them another 'name'. If its machine is gone, run at the source: SELECT pg_terminate_backend(%d);"
                .formatted(name, reader.get()));
      }
      Pause.millis(20);
    }
  }
}
