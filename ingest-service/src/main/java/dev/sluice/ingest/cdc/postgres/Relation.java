package dev.sluice.ingest.cdc.postgres;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.SourceSettings;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;

/**
 * A table of the source, without its columns.
 *
 * @param sql its quoted name
 * @param candidate whether a source without {@code tables} takes it
 * @param identity {@code pg_class.relreplident}
 * @param key the columns of its replica identity's index or else of its primary key, unless that is
 *     deferrable
 */
record Relation(
    long oid,
    String schema,
    String name,
    String sql,
    boolean partitioned,
    boolean logged,
    boolean candidate,
    boolean readable,
    String identity,
    List<String> key) {

  /** Sluice's own schemas are those with a ledger, and the ledgers themselves. */
  private static final String ALL =
      """
      WITH ledgers AS (
        SELECT nspname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
        WHERE relname = 'discoveries' AND nspname LIKE '%\\_meta')
      SELECT c.oid, nspname, relname, format('%I.%I', nspname, relname), relkind = 'p', relpersistence = 'p',
        relpersistence = 'p' AND NOT relispartition
          AND NOT EXISTS (SELECT FROM ledgers l WHERE l.nspname IN (n.nspname, n.nspname || '_meta'))
          AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (c.tableoid, c.oid, 'e')),
        has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'),
        relreplident,
        ARRAY(SELECT attname::text FROM pg_index, unnest(indkey) WITH ORDINALITY k(number, place), pg_attribute
              WHERE indrelid = c.oid AND indisvalid AND indimmediate AND place <= indnkeyatts
                AND CASE relreplident WHEN 'i' THEN indisreplident ELSE indisprimary END
                AND (attrelid, attnum) = (c.oid, number) ORDER BY place)
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
      ORDER BY nspname, relname""";

  /** Returns the tables that a source's settings name, or all that it can take. */
  static List<Relation> of(Session session, SourceSettings.Cdc source) {
    List<Relation> all = session.query(ALL, Relation::read);
    return source.tables().isEmpty()
        ? all.stream().filter(Relation::candidate).toList()
        : source.tables().stream()
            .flatMap(name -> named(name, all, source.name()).stream())
            .distinct()
            .toList();
  }

  /** Returns the table as a query or a publication names it, without those that inherit from it. */
  String only() {
    return partitioned ? sql : "ONLY " + sql;
  }

  private static List<Relation> named(String written, List<Relation> all, String source) {
    String name = written.replace("\"", "");
    if (name.endsWith(".*")) {
      return all.stream()
          .filter(table -> table.candidate && name.equals(table.schema + ".*"))
          .toList();
    }
    List<Predicate<Relation>> readings =
        List.of(
            table -> written.equals(table.sql) || written.equals(table.schema + "." + table.name),
table -> name.equals(table.schema + "." + table.name),
            table -> name.equalsIgnoreCase(table.schema + "." + table.name),
            table -> table.schema.equals("public") && name.equals(table.name),
            table -> name.equalsIgnoreCase(table.name));
    List<Relation> found =
        readings.stream()
            .map(reading -> all.stream().filter(reading).toList())
            .filter(tables -> !tables.isEmpty())
            .findFirst()
            .orElseThrow(
                () ->
                    new ConfigurationException(
                        "Cannot find the table %s in the source %s; mend or remove it under 'tables'"
                            .formatted(written, source)));
    for (Relation table : found) {
      if (!table.logged) {
        throw new ConfigurationException(
            "Cannot follow a table of the source %s that writes no log. Run there: ALTER TABLE %s SET LOGGED;"
                .formatted(source, table.sql));
      }
    }
    return found;
  }

  private static Relation read(ResultSet row) throws SQLException {
    return new Relation(
        row.getLong(1),
        row.getString(2),
        row.getString(3),
        row.getString(4),
        row.getBoolean(5),
        row.getBoolean(6),
        row.getBoolean(7),
        row.getBoolean(8),
        row.getString(9),
        List.of((String[]) row.getArray(10).getArray()));
  }
}
