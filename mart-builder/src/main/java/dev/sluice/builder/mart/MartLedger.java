package dev.sluice.builder.mart;

import dev.sluice.builder.mart.plan.Way;
import dev.sluice.builder.table.Ownership;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.codec.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads and writes the ledger's marts. */
final class MartLedger {
  /** How the cause starts for a mart that waits for another. */
  static final String STALE_INPUT = "it reads the stale mart ";

  /** The cause for a mart that a stream has left out. */
  static final String POSTPONED =
      "its query is too slow for every commit of a stream, so it is refreshed at intervals";

  /** Digests the columns, marks and view definitions of the relations in a JSON array. */
  private static final String FINGERPRINT =
      """
      (SELECT md5(string_agg(concat_ws(' ', relation,
          (SELECT array_agg((attname, atttypid, atttypmod, attcollation) ORDER BY attnum) FROM pg_attribute
           WHERE attrelid = id AND attnum > 0 AND NOT attisdropped),
          (SELECT min(conname::text) FROM pg_constraint WHERE conrelid = id AND starts_with(conname, '%s')),
          (SELECT md5(ev_action::text) FROM pg_rewrite WHERE ev_class = id AND rulename = '_RETURN')),
        ' ' ORDER BY relation))
       FROM jsonb_array_elements_text(analysis -> 'relations' || to_jsonb(? || '.' || quote_ident(mart))) relation,
            to_regclass(relation) id)"""
          .formatted(Ownership.PREFIX);

  /** A stream spends at most a fifth of its time on a slow query. */
  private static final String AFFORDABLE =
      "coalesce(NOT recomputed OR cost < interval '250 ms' OR clock_timestamp() >= tried_at + 4 * cost, true)";

  /** The marts that can differ from their queries although no input has changed. */
  private static final String UNSETTLED =
      "(stale OR (analysis -> 'untracked')::boolean OR (analysis -> 'clock')::boolean)";

  private final Session session;
  private final String table;
  private final String schema;

  MartLedger(Session session) {
    this.session = session;
    this.table = session.names().meta("marts");
    this.schema = Names.quote(session.names().project());
  }

  /** Returns how many of a relation's signed rows are of use to a mart. */
  long capacityFor(String relation) {
    return session
        .first(
            "SELECT coalesce(max(capacity), 0) FROM " + table + " WHERE ? = ANY (follows)",
            row -> row.getLong(1),
            relation)
        .orElseThrow();
  }

  /** Returns the marts by name, each after those that it reads. */
  Map<String, Mart> all() {
    return read("true");
  }

  Optional<Mart> find(String mart) {
    return read("mart = ?", mart).values().stream().findFirst();
  }

  /**
   * Locks, until the commit, the marts that may change along with some datasets or marts. So of two
   * transactions that change a mart's inputs, the later sees the rows of the earlier.
   *
   * @return those and all stale marts, each after those that it reads
   */
  Collection<Mart> lock(Set<String> changing) {
    List<String> locked =
        session.query(
            """
            WITH RECURSIVE concerned (name) AS (
              SELECT unnest(?::text[]) UNION SELECT mart FROM %1$s WHERE (analysis -> 'untracked')::boolean
              UNION SELECT mart FROM %1$s JOIN concerned ON name = ANY (inputs))
            SELECT mart FROM %1$s WHERE mart IN (TABLE concerned) ORDER BY mart FOR UPDATE"""
                .formatted(table),
            row -> row.getString(1),
            (Object) changing.toArray(String[]::new));
    return locked.isEmpty()
        ? List.of()
        : read("mart = ANY (?::text[]) OR stale", (Object) locked.toArray(String[]::new)).values();
  }

  Set<String> unsettled() {
    return names(UNSETTLED);
  }

  /** Returns those of the unsettled marts that have rested long enough for what they cost. */
  Set<String> overdue() {
    return names(
        UNSETTLED
            + " AND NOT starts_with(coalesce(stale_cause, ''), ?) AND CASE stale_cause WHEN ? THEN "
            + AFFORDABLE
            + " ELSE coalesce(clock_timestamp() >= tried_at + greatest(interval '5 s', 20 * cost), true) END",
        STALE_INPUT,
        POSTPONED);
  }

  /** Records a mart whose table has the columns of its query. */
  void save(Mart mart) {
    session.update(
        "INSERT INTO "
            + table
            + """
             (mart, way, query, time_zone, inputs, follows, analysis, strategy, fingerprint)
            VALUES (?, ?, ?, ?, ?::text[], ?::text[], ?::jsonb, ?::jsonb, '')
            ON CONFLICT (mart) DO UPDATE SET (way, query, time_zone, inputs, follows, analysis, strategy, capacity) =
              (excluded.way, excluded.query, excluded.time_zone, excluded.inputs, excluded.follows, excluded.analysis, excluded.strategy, 0)""",
        mart.name(),
        mart.strategy().way().word(),
        mart.query(),
        mart.timeZone(),
        mart.analysis().inputs().toArray(String[]::new),
        mart.strategy().follows().toArray(String[]::new),
        Json.write(mart.analysis()),
        Json.write(mart.strategy()));
    set(mart.name(), "fingerprint = " + FINGERPRINT, schema);
  }

  void remove(String mart) {
    session.update("DELETE FROM " + table + " WHERE mart = ?", mart);
  }

  void markIncrement(String mart, Duration cost) {
    set(
        mart,
        "refreshed_at = clock_timestamp(), recomputed = false, cost = ?::interval",
        interval(cost));
  }

  /**
   * Notes a run of the whole query. That leaves the mart's state behind, unless it is then tended.
   */
  void markAttempt(String mart, Duration cost, Optional<String> failure) {
    String healed =
        failure.isEmpty()
            ? "stale = false, stale_since = NULL, stale_cause = NULL, refreshed_at = clock_timestamp(), "
            : "";
    set(
        mart,
        healed
            + "tried_at = clock_timestamp(), capacity = 0, recomputed = true, cost = ?::interval",
        interval(cost));
    failure.ifPresent(cause -> markStale(mart, cause));
  }

  /** Notes that changes can be applied, and whether all the indexes for that are there. */
  void markTended(String mart, long capacity, boolean indexed) {
    set(
        mart,
        "capacity = ?, tended_at = CASE WHEN ? THEN clock_timestamp() END",
        capacity,
        indexed);
  }

  void markStale(String mart, String cause) {
    set(
        mart,
        "stale = true, stale_since = coalesce(stale_since, clock_timestamp()), capacity = 0, stale_cause = ?",
        cause);
  }

  private void set(String mart, String assignments, Object... values) {
    session.update(
        "UPDATE " + table + " SET " + assignments + " WHERE mart = ?",
        Stream.concat(Stream.of(values), Stream.of(mart)).toArray());
  }

  private Set<String> names(String condition, Object... parameters) {
    return Set.copyOf(
        session.query(
            "SELECT mart FROM " + table + " WHERE " + condition,
            row -> row.getString(1),
            parameters));
  }

  private Map<String, Mart> read(String condition, Object... parameters) {
    Map<String, Mart> marts = new LinkedHashMap<>();
    // A user's function may read any mart, so those that may call one go as late as they can.
    session
        .query(
            """
            SELECT *, fingerprint <> %s AS outdated, %s AS affordable, clock_timestamp() < tended_at + interval '5 s' AS tended
            FROM %s WHERE %s ORDER BY analysis -> 'untracked', mart"""
                .formatted(FINGERPRINT, AFFORDABLE, table, condition),
            MartLedger::mart,
            Stream.concat(Stream.of(schema), Stream.of(parameters)).toArray())
        .forEach(mart -> marts.put(mart.name(), mart));
    Map<String, Mart> ordered = new LinkedHashMap<>();
    List.copyOf(marts.keySet()).forEach(name -> move(name, marts, ordered));
    return ordered;
  }

  private static void move(String name, Map<String, Mart> from, Map<String, Mart> to) {
    Mart mart = from.remove(name);
    if (mart != null) {
      mart.analysis().inputs().forEach(input -> move(input, from, to));
      to.put(name, mart);
    }
  }

  private static String interval(Duration duration) {
    return duration.toNanos() / 1000 + " microseconds";
  }

  private static Mart mart(ResultSet row) throws SQLException {
    Analysis analysis = Json.read(row.getString("analysis"), Analysis.class);
    Strategy strategy = Json.read(row.getString("strategy"), Strategy.class);
    boolean planless = strategy.way() != Way.REPLACE && strategy.stages(analysis).isEmpty();
    return new Mart(
        row.getString("mart"),
        row.getString("query"),
        row.getString("time_zone"),
        analysis,
        strategy,
        new Mart.Standing(
            row.getBoolean("outdated") || planless,
            Optional.ofNullable(row.getString("stale_cause")),
            row.getLong("capacity"),
            row.getBoolean("affordable"),
            row.getBoolean("tended")));
  }
}
