package dev.sluice.builder.table;

import dev.sluice.builder.table.Ownership.Maker;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.Definition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What stands in Postgres under a dataset's names: who made it, and what uses it. */
final class Inventory {
  private final Session session;
  private final DatasetObjects objects;
  private final String dataset;
  private final String table;
  private final String closed;
  private final String history;
  private final String asOf;

  Inventory(Session session, Definition definition) {
    this.session = session;
    this.objects = new DatasetObjects(session, definition);
    this.dataset = definition.dataset();
    this.table = session.names().table(definition.dataset());
    this.closed = session.names().closed(definition.dataset());
    this.history = session.names().history(definition.dataset());
    this.asOf = session.names().asOf(definition.dataset());
  }

  /** Returns who made each of the objects that the dataset needs. */
  Map<String, Maker> makers() {
    Map<String, Maker> makers = new LinkedHashMap<>();
    makers.put(table, Ownership.DATASET.maker(session, table, dataset));
    if (objects.keepsHistory()) {
      makers.put(closed, Ownership.DATASET.maker(session, closed, dataset));
      makers.put(
          history,
          Ownership.maker(
              session,
              """
              SELECT EXISTS (SELECT FROM pg_rewrite r JOIN pg_depend ON classid = r.tableoid AND objid = r.oid
                             WHERE ev_class = v AND refobjid = to_regclass(?))
              FROM to_regclass(?) v WHERE v IS NOT NULL""",
              closed,
              history));
      makers.put(
          asOf,
          Ownership.maker(
              session,
              "SELECT strpos(prosrc, ?) > 0 FROM pg_proc WHERE oid = to_regprocedure(?)",
              Ownership.DATASET.mark(dataset),
              asOf + DatasetObjects.SIGNATURE));
    }
    return makers;
  }

  boolean isEmpty() {
    return objects.tables().stream()
        .noneMatch(each -> session.holds("SELECT EXISTS (SELECT FROM " + each + ")"));
  }

  /** Drops the objects that Sluice made. Postgres refuses if anything depends on them. */
  void drop() {
    Map<String, Maker> makers = makers();
    objects.snapshot().ifPresent(snapshot -> session.execute("DROP TABLE " + snapshot));
    if (makers.get(asOf) == Maker.SLUICE) {
      session.execute("DROP FUNCTION " + asOf + DatasetObjects.SIGNATURE);
    }
    if (makers.get(history) == Maker.SLUICE) {
      session.execute("DROP VIEW " + history);
    }
    objects.tables().stream()
        .filter(each -> makers.get(each) == Maker.SLUICE)
        .forEach(each -> session.execute("DROP TABLE " + each));
  }

  /** Names the objects of users that {@link #drop} would have to take along. */
  List<String> dependents() {
    List<String> own =
        Stream.concat(
                objects.snapshot().stream(),
                makers().entrySet().stream()
                    .filter(each -> each.getValue() == Maker.SLUICE)
                    .map(Map.Entry::getKey))
            .toList();
    return session.query(
        """
        WITH relations AS (SELECT oid, reltype FROM pg_class, unnest(?::text[]) name WHERE oid = to_regclass(name)),
        own (class, id) AS (
          SELECT 'pg_class'::regclass, oid FROM relations
          UNION ALL SELECT 'pg_type'::regclass, reltype FROM relations
          UNION ALL SELECT 'pg_proc'::regclass, to_regprocedure(?)::oid WHERE ?)
        SELECT DISTINCT coalesce(pg_describe_object('pg_class'::regclass, ev_class, 0), pg_describe_object(classid, objid, 0))
        FROM pg_depend d JOIN own ON (refclassid, refobjid) = (class, id)
        LEFT JOIN pg_rewrite r ON (r.tableoid, r.oid) = (classid, objid)
        WHERE deptype = 'n' AND NOT EXISTS (
          SELECT FROM own WHERE id = coalesce(ev_class, d.objid)
          UNION ALL
          SELECT FROM pg_depend part JOIN own ON (part.refclassid, part.refobjid) = (class, id)
          WHERE (part.classid, part.objid) = (d.classid, d.objid) AND part.deptype = 'a')
        ORDER BY 1""",
        row -> row.getString(1),
        own.stream().filter(name -> !name.equals(asOf)).toArray(String[]::new),
        asOf + DatasetObjects.SIGNATURE,
        own.contains(asOf));
  }
}
