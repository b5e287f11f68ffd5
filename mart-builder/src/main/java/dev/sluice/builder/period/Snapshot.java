package dev.sluice.builder.period;

import dev.sluice.builder.mart.Deltas;
import dev.sluice.builder.mart.plan.Signed;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Cadences;
import dev.sluice.catalog.ledger.Cadences.Snapshotted;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Grain;
import dev.sluice.schemas.project.Micros;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a dataset's snapshot table equal to what its history says. Whoever changes it holds the
 * dataset's lock, and hands the deltas to the marts.
 */
public final class Snapshot {
  private static final int MAX_PERIODS = 5000;
  private static final int MAX_PARTITIONS = 500;
  private static final long YEAR_ONE = Micros.of(Instant.parse("0001-01-02T00:00:00Z"));

  /** The first finite moment at which a version begins or ends. */
  private static final String MOMENT = "coalesce(nullif(_valid_from, '-infinity'), _valid_to)";

  private final Session session;
  private final String dataset;
  private final String history;
  private final Snapshotted state;
  private final Grain every;
  private final ZoneId zone;
  private final Span held;
  private final SnapshotRows rows;

  Snapshot(Session session, Definition definition, Snapshotted state) {
    this.session = session;
    this.state = state;
    dataset = definition.dataset();
    history = dataset + "_history";
    every = state.cadence().every();
    zone = ZoneId.of(state.timeZone());
    held = Span.of(state);
    rows = new SnapshotRows(session, definition, every, zone);
  }

  /** Returns a dataset's snapshot table, if one is maintained. */
  public static Optional<Snapshot> of(Session session, Definition definition) {
    return new Cadences(session)
        .find(definition.dataset(), Snapshotted.class)
        .map(state -> new Snapshot(session, definition, state));
  }

  /** Has a batch keep the changes of history, before it writes any. */
  void watch(Deltas deltas) {
    if (!held.isEmpty()) {
      deltas.require(history);
    }
  }

  /**
   * Follows the changes of history and of the ledger's deliveries, and the passing of time.
   *
   * @throws RefusedException if the table would have too many periods
   */
  void follow(Deltas deltas, Instant now) {
    if (deltas.isUnknown(history)) {
      rebuild(deltas, now, true);
      return;
    }
    Optional<String> versions = deltas.recorded(history).map(Deltas.Recorded::table);
    long earliest = versions.map(this::earliestAfter).orElse(state.earliest());
    Span span = span(earliest, now, held.next());
    makeRoom(span, true);
    rows.delete(held.until(span.first()), deltas);
    versions.ifPresent(table -> rows.correct(table, held.from(span.first()), deltas));
    rows.fill(span.until(held.first()), deltas);
    rows.fill(span.from(held.next()), deltas);
    save(earliest, span);
  }

  /** Returns a query for the dates of the rows in which the table differs from history. */
  public String differences() {
    return rows.differences(held);
  }

  /** Derives every row anew. The table is {@code visible} unless this transaction has made it. */
  void rebuild(Deltas deltas, Instant now, boolean visible) {
    long earliest = earliest();
    Span span = span(earliest, now, LocalDate.MIN);
    makeRoom(span, visible);
    rows.clear(deltas);
    rows.fill(span, deltas);
    save(earliest, span);
  }

  /** Fails as {@link #rebuild} would, if there were too many periods. */
  void rehearse(Instant now) {
    span(earliest(), now, LocalDate.MIN);
  }

  /** Tells whether a period has opened or expired. */
  boolean isBehind(Instant now) {
    return next(now).isAfter(held.next()) || !held.until(oldest(now)).isEmpty();
  }

  void dropExpiredPartitions() {
    partitions().dropBefore(Span.micros(held.first()), dataset);
  }

  /** Periods run from the first in which anything was said, up to the open one. */
  private Span span(long earliest, Instant now, LocalDate atLeastUntil) {
    long delivered =
        moment(
            "SELECT min(coalesce(nullif(valid_from, '-infinity'), received_at)) FROM %s WHERE dataset = %s AND status = 'loaded'"
                .formatted(session.names().meta("deliveries"), session.literal(dataset)));
    long start = Math.max(YEAR_ONE, Math.min(earliest, delivered));
    LocalDate next = Collections.max(List.of(next(now), atLeastUntil));
    Span span = new Span(period(Micros.toInstant(start)), next).from(oldest(now));
    if (span.isEmpty()) {
      return new Span(next, next);
    }
    long periods = every.unit().between(span.first(), next);
    // Time alone never takes a table past the limit.
    if (periods > MAX_PERIODS && (held.isEmpty() || span.first().isBefore(held.first()))) {
      throw new RefusedException(
          "%s_snapshot would have %d periods, from %s on, and the limit is %d. Under 'snapshots', set a 'keep' such as 10 years, or a longer 'every'"
              .formatted(dataset, periods, span.first(), MAX_PERIODS));
    }
    return span;
  }

  private LocalDate period(Instant moment) {
    return every.start(LocalDateTime.ofInstant(moment, zone)).toLocalDate();
  }

  private LocalDate next(Instant now) {
    return period(now).plus(1, every.unit());
  }

  private LocalDate oldest(Instant now) {
    return state
        .cadence()
        .oldest(LocalDateTime.ofInstant(now, zone))
        .orElse(LocalDateTime.MIN)
        .toLocalDate();
  }

  /** All of history is read only if its earliest moment may have gone. */
  private long earliestAfter(String versions) {
    String signed =
        "SELECT min(%s) FROM %s GROUP BY %1$s HAVING sum(%s) "
            .formatted(MOMENT, versions, Signed.SIGN);
    long added = moment(signed + "> 0 ORDER BY 1 LIMIT 1");
    long removed = moment(signed + "< 0 ORDER BY 1 LIMIT 1");
    return removed <= state.earliest() && removed < added
        ? earliest()
        : Math.min(state.earliest(), added);
  }

  private long earliest() {
    return moment("SELECT min(" + MOMENT + ") FROM " + session.names().history(dataset));
  }

  private long moment(String query) {
    return session.count(
        "SELECT coalesce((extract(epoch FROM nullif((%s), 'infinity')) * 1000000)::bigint, %d)"
            .formatted(query, Micros.NEVER));
  }

  private void makeRoom(Span span, boolean visible) {
    if (!span.equals(held) || !visible) {
      partitions()
          .extend(span.starts(every).toArray(), every, ZoneOffset.UTC, MAX_PARTITIONS, visible);
    }
  }

  private Partitions partitions() {
    return new Partitions(
        session, session.names().snapshot(dataset), dataset + "_snapshot", "date");
  }

  private void save(long earliest, Span span) {
    Snapshotted next =
        new Snapshotted(
            state.cadence(),
            state.timeZone(),
            earliest,
            span.first().toEpochDay(),
            span.next().toEpochDay());
    new Cadences(session).save(dataset, next);
  }
}
