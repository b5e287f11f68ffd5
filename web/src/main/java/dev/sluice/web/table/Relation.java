package dev.sluice.web.table;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.AdHocQuery;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.List;
import java.util.Optional;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/** A dataset's table or a mart, with the columns that Postgres has for it now. */
public record Relation(String name, String sql, List<Field> fields) {
  /** A table of up to this size is counted, and a larger one estimated. */
  private static final long COUNTED_BYTES = 4 << 20;

  private static final int ORDER_COLUMNS = 8;

  /** What can be done with a column's values. */
  public enum Kind {
    NUMBER,
    TIME,
    TEXT,
    BYTES,
    OTHER
  }

  /** One column. Its type is spelled by Postgres, and so is ready for SQL. */
  public record Field(String name, String type, Kind kind) {
    public String sql() {
      return Names.quote(name);
    }
  }

  /** A number of rows. */
  public record Size(long rows, boolean exact) {}

  public static Optional<Relation> find(Session session, String name) {
    String sql = session.names().table(name);
    List<Field> fields =
        session.query(
            """
        SELECT attname, format_type(atttypid, -1),
          CASE WHEN typname IN ('int2', 'int4', 'int8', 'numeric', 'float4', 'float8') THEN 'NUMBER'
            WHEN typname IN ('date', 'timestamp', 'timestamptz') THEN 'TIME'
            WHEN typname IN ('bytea', 'geometry', 'geography') THEN 'BYTES'
            WHEN typcategory = 'S' THEN 'TEXT' ELSE 'OTHER' END
        FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
        WHERE attrelid = to_regclass(?) AND attnum > 0 ORDER BY attnum""",
            row -> new Field(row.getString(1), row.getString(2), Kind.valueOf(row.getString(3))),
            sql);
    return fields.isEmpty() ? Optional.empty() : Optional.of(new Relation(name, sql, fields));
  }

  public List<Field> fields(Kind kind) {
    return fields.stream().filter(field -> field.kind == kind).toList();
  }

  /** Returns the last column of a kind, since queries tend to list their keys first. */
  public Optional<Field> last(Kind kind) {
    return fields(kind).stream()
        .filter(field -> !field.name.equals("_delivery"))
        .reduce((earlier, later) -> later);
  }

  /** Returns the column of that name among some, or fails with the names that there are. */
  public Field pick(List<Field> choices, String column) {
    return choices.stream()
        .filter(field -> field.name.equals(column))
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigurationException(
                    "Cannot use the column '%s' of %s here. Choose among: %s"
                        .formatted(
                            column,
                            name,
                            choices.stream().map(Field::name).collect(joining(", ")))));
  }

  /** Returns the first column that holds shapes. Without PostGIS, only the values tell. */
  public Optional<Field> geometry(Session session) {
    return fields(Kind.BYTES).stream()
        .filter(
            field ->
                session
                    .first(
                        "SELECT %1$s::bytea FROM %2$s WHERE %1$s IS NOT NULL LIMIT 1"
                            .formatted(field.sql(), sql),
                        row -> row.getBytes(1))
                    .flatMap(Relation::shape)
                    .isPresent())
        .findFirst();
  }

  public static Optional<Geometry> shape(byte[] wkb) {
    try {
      return Optional.of(new WKBReader().read(wkb));
    } catch (ParseException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** Returns a page of rows, in the order of the first columns. Must run in a transaction. */
  public Grid rows(Session session, Optional<Filter> filter, int page) {
    Sql all = Sql.of(sql + " t WHERE true");
    String order =
        Grid.order(
            fields.stream()
                .filter(field -> field.kind != Kind.BYTES && field.kind != Kind.OTHER)
                .limit(ORDER_COLUMNS)
                .toList());
    return Grid.read(
        session,
        new Grid.Query(
            fields,
            List.of(),
            filter.map(condition -> condition.addTo(all)).orElse(all),
            order,
            Optional.empty()),
        page);
  }

  public Size size(Session session) {
    return session
        .first(
            """
        SELECT sum(coalesce(nullif(pg_stat_get_live_tuples(oid), 0), greatest(reltuples, 0)::bigint))
        FROM pg_class
        WHERE relkind = 'r' AND oid IN (SELECT relid FROM pg_partition_tree(?::regclass) UNION SELECT ?::regclass)
        HAVING sum(pg_relation_size(oid)) > ?""",
            row -> new Size(row.getLong(1), false),
            sql,
            sql,
            COUNTED_BYTES)
        .orElseGet(() -> new Size(AdHocQuery.count(session, name), true));
  }
}
