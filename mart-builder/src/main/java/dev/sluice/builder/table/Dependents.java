package dev.sluice.builder.table;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The views that stand in the way of a change to some columns. They are dropped one by one and made
 * again in the same transaction. Any other dependent makes Postgres refuse, and name it.
 */
final class Dependents {
  /** Views on a function count as one level deeper, since it reads the history view. */
  private static final String FIND =
      """
      WITH RECURSIVE uses AS NOT MATERIALIZED (
        SELECT ev_class AS view, refclassid, refobjid, refobjsubid
        FROM pg_depend JOIN pg_rewrite r ON classid = 'pg_rewrite'::regclass AND r.oid = objid
        WHERE rulename = '_RETURN' AND ev_class <> refobjid),
      found (view, depth) AS (
        SELECT view, 1 FROM uses JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid)
        WHERE refclassid = 'pg_class'::regclass AND refobjid = ?::regclass AND attname = ANY (?::text[])
        UNION
        SELECT view, 2 FROM uses JOIN pg_proc p ON p.oid = refobjid
        WHERE refclassid = 'pg_proc'::regclass
          AND prorettype = (SELECT reltype FROM pg_class WHERE oid = ?::regclass)
        UNION
        SELECT uses.view, depth + 1 FROM found JOIN uses ON refobjid = found.view
        WHERE refclassid = 'pg_class'::regclass AND depth < 1000)
      SELECT CASE relkind WHEN 'm' THEN 'materialized view' ELSE 'view' END,
             format('%s.%I', relnamespace::regnamespace, relname),
             concat(' USING ' || (SELECT quote_ident(amname) FROM pg_am WHERE oid = relam),
                    ' WITH (' || array_to_string(reloptions, ', ') || ')',
                    ' TABLESPACE ' || (SELECT quote_ident(spcname) FROM pg_tablespace WHERE oid = reltablespace),
                    ' AS ', rtrim(pg_get_viewdef(c.oid), ';'),
                    CASE relkind WHEN 'm' THEN ' WITH NO DATA' END),
             relkind = 'm' AND relispopulated,
             c.oid = to_regclass(?)
      FROM (SELECT view, max(depth) AS depth FROM found GROUP BY view) deepest JOIN pg_class c ON c.oid = view
      ORDER BY depth, c.oid""";

  private final Session session;
  private final List<View> views = new ArrayList<>();

  private record View(
      String kind, String name, String definition, boolean populated, boolean remade) {
    @Override
    public String toString() {
      return kind + " " + name;
    }
  }

  /**
   * Finds the views on those columns, on functions that return the table's rows, and on those
   * views.
   */
  Dependents(Session session, String table, List<String> columns) {
    this(session, table, columns, Optional.empty());
  }

  /** The same, where the change itself makes one of the views anew, or does away with it. */
  Dependents(Session session, String table, List<String> columns, Optional<String> remade) {
    this.session = session;
    views.addAll(
        session.query(
            FIND,
            row ->
                new View(
                    row.getString(1),
                    row.getString(2),
                    row.getString(3),
                    row.getBoolean(4),
                    row.getBoolean(5)),
            table,
            columns.toArray(String[]::new),
            table,
            remade.orElse(null)));
  }

  /** Makes the change with the views out of the way. */
  <T> T around(Supplier<T> change) {
    Map<View, Attachments> attachments = new LinkedHashMap<>();
    views.forEach(view -> attachments.put(view, Attachments.ofView(session, view.name())));
    for (int i = views.size() - 1; i >= 0; i--) {
      carry(views.get(i), "DROP " + views.get(i));
    }
    T result = change.get();
    attachments.forEach(
        (view, attached) -> {
          if (!view.remade()) {
            carry(view, "CREATE " + view + view.definition());
          }
          if (session.holds("SELECT to_regclass(?) IS NOT NULL", view.name())) {
            attached.restore();
          }
        });
    // A refresh runs with the rights of the view's owner, which a CREATE with data would not.
    views.stream().filter(View::populated).forEach(view -> carry(view, "REFRESH " + view));
    return result;
  }

  private void carry(View view, String sql) {
    try {
      session.execute(sql);
    } catch (PostgresException e) {
      throw SchemaChange.refusal(
          "carry the " + view + " over the change; drop or adapt it, and try again", e);
    }
  }
}
