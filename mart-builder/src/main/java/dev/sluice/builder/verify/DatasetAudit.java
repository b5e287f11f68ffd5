package dev.sluice.builder.verify;

import static java.util.stream.Collectors.toSet;

import dev.sluice.builder.period.Facts;
import dev.sluice.builder.period.Snapshot;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Mode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Checks one dataset's versions, and the ledger's counts of its deliveries. */
final class DatasetAudit {
  private static final int EXAMPLES = 3;

  private final Session session;
  private final Definition definition;
  private final String table;
  private final String versions;
  private final String loaded;

  DatasetAudit(Session session, Definition definition) {
    this.session = session;
    this.definition = definition;
    Names names = session.names();
    this.table = names.table(definition.dataset());
    this.versions = definition.mode() == Mode.APPEND ? table : names.history(definition.dataset());
    this.loaded =
        "WITH loaded AS (SELECT * FROM "
            + names.meta("deliveries")
            + " WHERE dataset = ? AND status IN ('loaded', 'streaming'))  ";
  }

  List<String> history() {
    List<String> faults = new ArrayList<>();
    String key = Names.list(definition.keyFields());
    String example = definition.keyed() ? "ROW(" + key + ")::text" : "_delivery";
    if (definition.keyed()) {
      if (!hasPrimaryKey()) {
        faults.add("the primary key on (" + key + ") is missing");
      }
      find(
          faults,
          "keys with more than one current version",
          "SELECT %s FROM %s GROUP BY %s HAVING count(*) > 1".formatted(example, table, key));
    }
    if (definition.mode() != Mode.APPEND) {
      find(
          faults,
          "versions that end at or before their start",
          "SELECT %s FROM %s WHERE _valid_to <= _valid_from".formatted(example, versions));
      if (definition.keyed()) {
        find(
            faults,
            "versions that overlap the next",
            """
            SELECT example FROM (
              SELECT %s AS example, _valid_to, lead(_valid_from) OVER (PARTITION BY %s ORDER BY _valid_from, _valid_to) AS next
              FROM %s) versions
            WHERE next < coalesce(_valid_to, 'infinity')"""
                .formatted(example, key, versions));
      }
    }
    Snapshot.of(session, definition)
        .ifPresent(
            snapshot ->
                find(
                    faults,
                    "rows in which the snapshot table differs from history",
                    snapshot.differences()));
    find(
        faults,
        "deliveries that have rows but are not loaded",
        "SELECT _delivery FROM " + versions + " EXCEPT SELECT delivery FROM loaded");
    return faults;
  }

  List<String> ledger() {
    List<String> faults = new ArrayList<>();
    // A deletion is a row that was read, or one that a whole table or a source's cut lacks.
    String outcomes =
        "inserted + updated + unchanged + filtered + rejected + "
            + (definition.source().isPresent()
                ? "least(deleted, greatest(0, rows_read - inserted - updated - unchanged - filtered - rejected))"
                : definition.mode() == Mode.MUTATION
                    ? "deleted"
                    : "CASE status WHEN 'streaming' THEN deleted ELSE 0 END");
    find(
        faults,
        "deliveries whose counts do not add up",
        "SELECT concat(delivery, ' (', rows_read, ' read, ', %1$s, ' accounted for)') FROM loaded WHERE rows_read <> %1$s"
            .formatted(outcomes));
    find(
        faults,
        "deliveries whose rejected rows are not as counted",
        """
        SELECT concat(delivery, ' (', rejected, ' counted, ', kept, ' kept)')
        FROM loaded, LATERAL (SELECT count(*) AS kept FROM %s r
                              WHERE (r.dataset, r.delivery_id) = (loaded.dataset, loaded.id) AND code <> 'warning') rejects
        WHERE kept <> rejected"""
            .formatted(session.names().meta("rejects")));
    // Statistics leave out the rows that delete, and the ledger does not count all of those apart.
    find(
        faults,
        "deliveries whose statistics do not cover their rows",
        """
        SELECT DISTINCT delivery FROM loaded JOIN %s s ON (s.dataset, s.delivery_id) = (loaded.dataset, loaded.id)
        WHERE (figures->'count')::bigint + (figures->'missing')::bigint
              NOT BETWEEN %s AND rows_read - rejected%s"""
            .formatted(
                session.names().meta("statistics"),
                definition.mode() == Mode.MUTATION ? "0" : "rows_read - filtered - rejected",
                // They are gathered before the writer filters out what is older than 'keep'.
                Facts.of(session, definition, Instant.now()).isPresent() ? "" : " - filtered"));
    if (definition.mode() == Mode.APPEND || !definition.keyed()) {
      find(
          faults,
          "deliveries whose rows are not as counted",
          """
          SELECT concat(delivery, ' (', counted, ' inserted, ', coalesce(held, 0), ' held)')
          FROM (SELECT delivery, sum(inserted - expired - CASE status WHEN 'streaming' THEN deleted ELSE 0 END) AS counted FROM loaded GROUP BY 1) ledger
          LEFT JOIN (SELECT _delivery AS delivery, count(*) AS held FROM %s GROUP BY 1) versions USING (delivery)
          WHERE counted <> coalesce(held, 0)"""
              .formatted(versions));
    }
    return faults;
  }

  private boolean hasPrimaryKey() {
    List<String> columns =
        session.query(
            """
            SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
            WHERE conrelid = to_regclass(?) AND contype = 'p'""",
            row -> row.getString(1),
            table);
    return Set.copyOf(columns)
        .equals(definition.keyFields().stream().map(Definition.Field::name).collect(toSet()));
  }

  /** Adds a fault if the query, which may read {@code loaded}, yields any example of it. */
  private void find(List<String> faults, String fault, String examples) {
    try {
      session
          .atomically(
              () ->
                  session.first(
                      loaded
                          + ", found (example) AS MATERIALIZED ("
                          + examples
                          + ") SELECT count(*), array_to_string(ARRAY(SELECT DISTINCT example FROM found ORDER BY 1 LIMIT ?), ', ') FROM found HAVING count(*) > 0",
                      row ->
                          "%s: %d, such as %s".formatted(fault, row.getLong(1), row.getString(2)),
                      definition.dataset(),
                      EXAMPLES))
          .ifPresent(faults::add);
    } catch (PostgresException e) {
      if (!e.refused()) {
        throw e;
      }
      String unreadable = "cannot be read: " + e.getMessage();
      if (!faults.contains(unreadable)) {
        faults.add(unreadable);
      }
    }
  }
}
