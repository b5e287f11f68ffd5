package dev.sluice.builder.mart;

import dev.sluice.builder.table.Ownership;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.codec.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads and writes the ledger's marts. */
final class MartLedger {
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

  private final Session session;
  private final String table;
  private final String schema;

  MartLedger(Session session) {
    this.session = session;
    this.table = session.names().meta("marts");
    this.schema = Names.quote(session.names().project());
  }

  /** Tells whether a change of these datasets can concern any mart. */
  boolean anyConcernedBy(Set<String> datasets) {
    return session.holds(
        "SELECT EXISTS (SELECT FROM "
            + table
            + " WHERE inputs && ?::text[] OR (analysis -> 'untracked')::boolean)",
        (Object) datasets.toArray(String[]::new));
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
    Map<String, Mart> marts = new LinkedHashMap<>();
    // A user's function may read any mart, so those that may call one go as late as they can.
    session
        .query(
            "SELECT *, fingerprint <> "
                + FINGERPRINT
                + " AS outdated FROM "
                + table
                + " ORDER BY analysis -> 'untracked', mart",
            MartLedger::mart,
            schema)
        .forEach(mart -> marts.put(mart.name(), mart));
    Map<String, Mart> ordered = new LinkedHashMap<>();
    List.copyOf(marts.keySet()).forEach(name -> move(name, marts, ordered));
    return ordered;
  }

  /** Records a mart whose table has the columns of its query. */
  void save(Mart mart) {
    session.update(
        "INSERT INTO "
            + table
            + """
             (mart, way, query, time_zone, inputs, analysis, fingerprint)
            VALUES (?, 'replace', ?, ?, ?::text[], ?::jsonb, '')
            ON CONFLICT (mart) DO UPDATE SET (query, time_zone, inputs, analysis) =
              (excluded.query, excluded.time_zone, excluded.inputs, excluded.analysis)""",
        mart.name(),
        mart.query(),
        mart.timeZone(),
        mart.analysis().inputs().toArray(String[]::new),
        Json.write(mart.analysis()));
    session.update(
        "UPDATE " + table + " SET fingerprint = " + FINGERPRINT + " WHERE mart = ?",
        schema,
        mart.name());
  }

  void remove(String mart) {
    session.update("DELETE FROM " + table + " WHERE mart = ?", mart);
  }

  void markFresh(String mart) {
    session.update(
        "UPDATE "
            + table
            + " SET stale = false, stale_since = NULL, stale_cause = NULL, refreshed_at = clock_timestamp() WHERE mart = ?",
        mart);
  }

  void markStale(String mart, String cause) {
    session.update(
        "UPDATE "
            + table
            + " SET stale = true, stale_since = coalesce(stale_since, clock_timestamp()), stale_cause = ? WHERE mart = ?",
        cause,
        mart);
  }

  private static void move(String name, Map<String, Mart> from, Map<String, Mart> to) {
    Mart mart = from.remove(name);
    if (mart != null) {
      mart.analysis().inputs().forEach(input -> move(input, from, to));
      to.put(name, mart);
    }
  }

  private static Mart mart(ResultSet row) throws SQLException {
    return new Mart(
        row.getString("mart"),
        row.getString("query"),
        row.getString("time_zone"),
        Json.read(row.getString("analysis"), Analysis.class),
        row.getBoolean("outdated"),
        Optional.ofNullable(row.getString("stale_cause")));
  }
}
