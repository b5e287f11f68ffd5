package dev.sluice.ingest.cdc;

import dev.sluice.ingest.cdc.engine.Change;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.project.Micros;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a mirror stands, and the spans that carry that to Postgres. They end between transactions.
 */
final class Progress {
  private static final long MAX_SPAN_ROWS = 250_000;
  private static final long MAX_SPAN_BYTES = 128 << 20;

  /** Under a backlog a span is kept open this long, since a large one costs less for each row. */
  private static final Duration BACKLOG_SPAN = Duration.ofSeconds(5);

  /** Changes older than this are a backlog. */
  private static final Duration BEHIND = Duration.ofSeconds(2);

  /** A log that has given no commit for this long has no backlog, whatever its clock says. */
  private static final Duration LULL = Duration.ofMillis(200);

  private record Sent(long span, Change.Commit commit) {}

  private final Outlet outlet;
  private final Map<String, String> tables = new TreeMap<>();
  private final Deque<Sent> unconfirmed = new ArrayDeque<>();
  private Change.@Nullable Commit unsent;
  private boolean inTransaction;
  private long log;
  private long time;
  private long checked;
  private long rows;
  private Instant openedAt = Instant.MIN;
  private Instant committedAt = Instant.MIN;

  /** Resumes, with only those of the position's datasets that are still mirrored. */
  Progress(Outlet outlet, Position start, Set<String> datasets) {
    this.outlet = outlet;
    log = start.log();
    time = start.time();
    checked = start.checked();
    tables.putAll(start.tables());
    tables.keySet().retainAll(datasets);
  }

  long log() {
    return log;
  }

  /** Returns a change's time, moved forward if the source's clock ran backwards. */
  long date(long sourceTime) {
    rows++;
    time = Math.max(time, sourceTime);
    return time;
  }

  /** Returns the fingerprint of a dataset's table, unless it awaits its first snapshot. */
  Optional<String> fingerprint(String dataset) {
    return Optional.ofNullable(tables.get(dataset));
  }

  void fingerprint(String dataset, String fingerprint) {
    tables.put(dataset, fingerprint);
  }

  boolean anySpoiled() {
    return tables.containsValue(Fingerprint.SPOILED);
  }

  void begin() {
    if (inTransaction) {
      throw new IllegalStateException("Cannot begin a transaction inside another");
    }
    inTransaction = true;
  }

  void commit(Change.Commit commit, long position) {
    committedAt = Instant.now();
    openedAt = unsent == null ? committedAt : openedAt;
    inTransaction = false;
    unsent = commit;
    log = position;
  }

  /** Notes that all of the source's tables are mirrored at this point. */
  void check() {
    checked = log;
  }

  /** Tells whether a span is open or on its way. */
  boolean isBusy() {
    return unsent != null || !unconfirmed.isEmpty();
  }

  /** Ends the open span if it can be sent at once or is full, and no transaction is under way. */
  void offer() {
    boolean room = outlet.hasRoom();
    if (unsent != null
        && !inTransaction
        && ((room && !isCatchingUp())
            || rows >= MAX_SPAN_ROWS
            || outlet.openBytes() >= MAX_SPAN_BYTES)) {
      end();
    }
  }

  /** Ends the open span, and waits until Postgres holds it. */
  void settle() {
    end();
    outlet.settle();
  }

  /** Returns the last transaction that Postgres has committed since this was last asked. */
  Optional<Change.Commit> committed() {
    Change.Commit last = null;
    while (!unconfirmed.isEmpty() && unconfirmed.element().span < outlet.committedSpans()) {
      last = unconfirmed.remove().commit;
    }
    return Optional.ofNullable(last);
  }

  private boolean isCatchingUp() {
    Instant now = Instant.now();
    return rows > 0
        && time < Micros.of(now.minus(BEHIND))
        && committedAt.isAfter(now.minus(LULL))
        && openedAt.isAfter(now.minus(BACKLOG_SPAN));
  }

  private void end() {
    if (unsent != null) {
      unconfirmed.add(new Sent(outlet.openSpan(), unsent));
    }
    outlet.end(Json.write(new Position(log, time, checked, tables)));
    unsent = null;
    rows = 0;
  }
}
