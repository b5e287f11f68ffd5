package dev.sluice.builder.period;

import static java.util.stream.Collectors.joining;

import dev.sluice.builder.mart.Deltas;
import dev.sluice.builder.mart.plan.Signed;
import dev.sluice.builder.table.Scratch;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Grain;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/**
 * The SQL that derives a snapshot table's rows from history. A version is in the periods from the
 * one in which it begins up to, not including, the one in which it ends.
 */
final class SnapshotRows {

  private final Session session;
  private final String relation;
  private final String table;
  private final String history;
  private final Grain every;
  private final String zone;
  private final List<String> columns;

  /** The columns by which rows are found. Without a key, a delivery's rows come and go together. */
  private final List<String> key;

  SnapshotRows(Session session, Definition definition, Grain every, ZoneId zone) {
    this.session = session;
    this.relation = definition.dataset() + "_snapshot";
    this.table = session.names().snapshot(definition.dataset());
    this.history = session.names().history(definition.dataset());
    this.every = every;
    this.zone = session.literal(Database.postgresZone(zone));
    List<String> stamp = List.of("_valid_from", "_delivery");
    columns = Stream.concat(quoted(definition.fields()), stamp.stream()).toList();
    key = definition.keyed() ? quoted(definition.keyFields()).toList() : stamp;
  }

  void clear(Deltas deltas) {
    deltas.unknown(relation);
    session.execute("DELETE FROM " + table);
  }

  void delete(Span span, Deltas deltas) {
    if (!span.isEmpty()) {
      deltas.write(
          Deltas.REMOVED, "DELETE FROM " + table + " t WHERE " + within(span), all(), relation);
    }
  }

  void fill(Span span, Deltas deltas) {
    if (!span.isEmpty()) {
      insert(derived(span), deltas);
    }
  }

  /** Derives anew the keys and periods that a table of signed versions bears on. */
  void correct(String versions, Span span, Deltas deltas) {
    if (span.isEmpty()) {
      return;
    }
    // A version that was taken out and put back with another end differs between the two ends only.
    String query =
        """
            SELECT DISTINCT %1$s, period.day::date AS snapshot_date
            FROM (SELECT %1$s, CASE sum(v.%2$s) WHEN 0 THEN min(%4$s) ELSE min(%3$s) END AS "#first", max(%4$s) AS "#next"
                  FROM %5$s v GROUP BY %1$s, ROW(%6$s)::text) v,
                 generate_series(greatest("#first", '%7$s'), "#next" - %8$s, %8$s) period (day)"""
            .formatted(
                list("v", key),
                Signed.SIGN,
                begins(span),
                ends(span),
                versions,
                list("v", columns),
                span.first(),
                step());
    String affected =
        Scratch.empty(
            session,
            versions,
            "AS SELECT %s, NULL::date AS snapshot_date FROM %s v WITH NO DATA"
                .formatted(list("v", key), versions));
    if (session.execute("INSERT INTO " + affected + " " + query) > 0) {
      rewrite(affected, span, deltas);
    }
  }

  /** Returns a query for the dates of the rows in which the table and the history disagree. */
  String differences(Span span) {
    return """
        SELECT day::text FROM (SELECT t.snapshot_date, ROW(%s)::text, 1 FROM %s t
                               UNION ALL SELECT v.snapshot_date, ROW(%s)::text, -1 FROM (%s) v) both_ (day, cells, sign)
        GROUP BY day, cells HAVING sum(sign) <> 0"""
        .formatted(list("t", columns), table, list("v", columns), derived(span));
  }

  private void rewrite(String affected, Span span, Deltas deltas) {
    session.execute("ANALYZE " + affected);
    // As constants, these keep Postgres from planning for every partition.
    Span dates =
        session
            .first(
                "SELECT min(snapshot_date), max(snapshot_date) + 1 FROM " + affected,
                row ->
                    new Span(row.getObject(1, LocalDate.class), row.getObject(2, LocalDate.class)))
            .orElseThrow();
    deltas.write(
        Deltas.REMOVED,
        "DELETE FROM %s t USING %s a WHERE (%s, t.snapshot_date) = (%s, a.snapshot_date) AND %s"
            .formatted(table, affected, list("t", key), list("a", key), within(dates)),
        all(),
        relation);
    insert(
        "SELECT a.snapshot_date, %s FROM %s a JOIN %s v ON (%s) = (%s) AND %s <= a.snapshot_date AND a.snapshot_date < %s"
            .formatted(
                list("v", columns),
                affected,
                history,
                list("a", key),
                list("v", key),
                begins(span),
                ends(span)),
        deltas);
  }

  private String derived(Span span) {
    return "SELECT period.day::date AS snapshot_date, %s FROM %s v, generate_series(%s, %s - %5$s, %5$s) period (day)"
        .formatted(list("v", columns), history, begins(span), ends(span), step());
  }

  private void insert(String query, Deltas deltas) {
    deltas.write(
        Deltas.ADDED,
        "INSERT INTO %s AS t (%s) %s".formatted(table, all(), query),
        all(),
        relation);
  }

  private String begins(Span span) {
    return "greatest(%s, '%s')".formatted(period("v._valid_from"), span.first());
  }

  /** {@code least} passes over the NULL of a current version. */
  private String ends(Span span) {
    return "least(%s, '%s')".formatted(period("v._valid_to"), span.next());
  }

  private String period(String moment) {
    return "date_trunc('%s', %s AT TIME ZONE %s)".formatted(every.label(), moment, zone);
  }

  private String step() {
    return every == Grain.QUARTER ? "interval '3 months'" : "interval '1 " + every.label() + "'";
  }

  private String all() {
    return "snapshot_date, " + String.join(", ", columns);
  }

  private static String within(Span span) {
    return "t.snapshot_date >= '%s' AND t.snapshot_date < '%s'"
        .formatted(span.first(), span.next());
  }

  private static String list(String alias, List<String> names) {
    return names.stream().map(name -> alias + "." + name).collect(joining(", "));
  }

  private static Stream<String> quoted(List<Definition.Field> fields) {
    return fields.stream().map(field -> Names.quote(field.name()));
  }
}
