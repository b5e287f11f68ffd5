package dev.sluice.builder.mart;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;

/** The tables in which a mart's plans keep their state and the rows of subqueries. */
final class Workings {
  private final Session session;
  private final String schema;
  private final String prefix;

  Workings(Session session, String mart) {
    this(session, session.names().metaSchema(), mart);
  }

  private Workings(Session session, String schema, String mart) {
    this.session = session;
    this.schema = Names.quote(schema);
    // A mart's own name may leave no room for a suffix.
    prefix = "%.40s_%.8s_".formatted(mart, Names.digest(mart));
  }

  /** Returns temporary ones, for a rehearsal. */
  static Workings standIns(Session session, String mart) {
    return new Workings(session, "pg_temp", mart);
  }

  String rows(int stage) {
    return schema + "." + Names.quote(prefix + "rows_" + stage);
  }

  String state(int stage) {
    return schema + "." + Names.quote(prefix + "state_" + stage);
  }

  void drop() {
    session
        .query(
            "SELECT oid::regclass::text FROM pg_class WHERE relnamespace = to_regnamespace(?) AND relname ~ ('^' || ? || '(rows|state)_[0-9]+$')",
            row -> row.getString(1),
            schema,
            prefix)
        .forEach(table -> session.execute("DROP TABLE " + table));
  }
}
