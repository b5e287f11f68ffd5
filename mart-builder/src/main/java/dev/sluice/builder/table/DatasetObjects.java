package dev.sluice.builder.table;

import static java.util.stream.Collectors.toSet;

import dev.sluice.builder.table.Ownership.Maker;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Definition.Field;
import dev.sluice.schemas.project.Mode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables, the view and the function of one dataset, and the SQL that makes them. */
public final class DatasetObjects {
  private static final String SIGNATURE = "(timestamptz)";
  private static final String VALID_FROM = "_valid_from";

  private final Session session;
  private final Definition definition;
  private final String dataset;
  private final String table;
  private final String closed;
  private final String history;
  private final String asOf;

  DatasetObjects(Session session, Definition definition) {
    this(session, definition, session.names(), session.names().closed(definition.dataset()));
  }

  private DatasetObjects(Session session, Definition definition, Names names, String closed) {
    this.session = session;
    this.definition = definition;
    this.dataset = definition.dataset();
    this.table = names.table(dataset);
    this.closed = closed;
    this.history = names.history(dataset);
    this.asOf = names.asOf(dataset);
  }

  /** Makes empty, temporary likenesses of a dataset's objects, for queries to be tried on. */
  public static void createStandIns(Session session, Definition definition) {
    Names temporary = new Names("pg_temp");
    new DatasetObjects(
            session,
            definition,
            temporary,
            temporary.table(Ownership.DATASET.mark(definition.dataset())))
        .create();
  }

  boolean keepsHistory() {
    return definition.mode() != Mode.APPEND;
  }

  /** Returns who made each of the objects that the dataset needs. */
  Map<String, Maker> makers() {
    Map<String, Maker> makers = new LinkedHashMap<>();
    makers.put(table, Ownership.DATASET.maker(session, table, dataset));
    if (keepsHistory()) {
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
              asOf + SIGNATURE));
    }
    return makers;
  }

  /** Returns the tables that hold the dataset's rows. */
  List<String> tables() {
    return keepsHistory() ? List.of(table, closed) : List.of(table);
  }

  boolean isEmpty() {
    return tables().stream()
        .noneMatch(each -> session.holds("SELECT EXISTS (SELECT FROM " + each + ")"));
  }

  void create() {
    createTable(table, "");
    completeTable();
  }

  /** Makes the history view and its function, or brings them in line with the table's columns. */
  void defineHistory() {
    if (!keepsHistory()) {
      return;
    }
    Set<String> own = columns().stream().map(TableColumn::name).collect(toSet());
    List<String> current = new ArrayList<>();
    List<String> past = new ArrayList<>();
    List<String> result = new ArrayList<>();
    // In the table's order, so that a new column comes last, and the view is replaced in place.
    for (TableColumn column : TableColumn.of(session, table)) {
      if (!own.contains(column.name())) {
        result.add("NULL::" + column.type()); // A user's column, of which no history is kept.
        continue;
      }
      current.add(column.quoted());
      past.add(column.quoted());
      result.add(column.quoted());
      if (column.name().equals(VALID_FROM)) {
        current.add("NULL::timestamptz AS _valid_to");
        past.add("_valid_to");
      }
    }
    session.execute(
        "CREATE OR REPLACE VIEW %s %s AS SELECT %s FROM %s UNION ALL SELECT %s FROM %s"
            .formatted(
                history,
                historyOptions(),
                String.join(", ", current),
                table,
                String.join(", ", past),
                closed));
    String body =
        "/* %s */ SELECT %s FROM %s WHERE _valid_from <= $1 AND (_valid_to IS NULL OR $1 < _valid_to)"
            .formatted(Ownership.DATASET.mark(dataset), String.join(", ", result), history);
    session.execute(
        "CREATE OR REPLACE FUNCTION %s RETURNS SETOF %s LANGUAGE sql STABLE PARALLEL SAFE AS E'%s'"
            .formatted(asOf + SIGNATURE, table, body.replace("\\", "\\\\").replace("'", "''")));
  }

  /** Renames, adds and widens columns, from an earlier revision to this one. */
  void evolveFrom(Definition before) {
    List<Integer> renamed = changed(before, Field::name);
    List<Integer> widened = changed(before, Field::type);
    List<Field> added =
        definition.fields().subList(before.fields().size(), definition.fields().size());
    if (renamed.isEmpty() && widened.isEmpty() && added.isEmpty()) {
      return;
    }
    // Readers lock the view before its tables.
    List<String> relations = keepsHistory() ? List.of(history, table, closed) : List.of(table);
    session.execute("LOCK TABLE " + String.join(", ", relations));
    for (String relation : relations) {
      // By way of spare names, since one column may take the name that another gives up.
      renamed.forEach(
          id -> rename(relation, before.fields().get(id).name(), Ownership.PREFIX + id));
      renamed.forEach(
          id -> rename(relation, Ownership.PREFIX + id, definition.fields().get(id).name()));
    }
    for (Field field : added) {
      tables()
          .forEach(
              each ->
                  session.execute(
                      "ALTER TABLE " + each + " ADD COLUMN " + column(field).declaration()));
    }
    defineHistory();
    if (!widened.isEmpty()) {
      widen(before, widened);
    }
  }

  /** Gives a dataset without rows any other shape, and returns what could not be kept. */
  List<String> remakeFrom(Definition before) {
    List<String> names = TableColumn.of(session, table).stream().map(TableColumn::name).toList();
    return new Dependents(
            session,
            table,
            names,
            Optional.of(history).filter(view -> before.mode() != Mode.APPEND))
        .around(
            () -> {
              if (before.mode() != Mode.APPEND) {
                session.execute("DROP TABLE " + closed);
                if (!keepsHistory()) {
                  session.execute("DROP FUNCTION IF EXISTS " + asOf + SIGNATURE);
                }
              }
              if (before.keyed()) {
                session.execute(
                    "ALTER TABLE " + table + " DROP CONSTRAINT IF EXISTS " + primaryKey());
              }
              for (Field field : before.keyFields()) {
                session.execute(
                    "ALTER TABLE "
                        + table
                        + " ALTER "
                        + Names.quote(field.name())
                        + " DROP NOT NULL");
              }
              List<String> lost = Reshape.apply(session, table, columns(), () -> {});
              completeTable();
              return lost;
            });
  }

  /** Drops the objects that Sluice made. Postgres refuses if anything depends on them. */
  void drop() {
    Map<String, Maker> makers = makers();
    if (makers.get(asOf) == Maker.SLUICE) {
      session.execute("DROP FUNCTION " + asOf + SIGNATURE);
    }
    if (makers.get(history) == Maker.SLUICE) {
      session.execute("DROP VIEW " + history);
    }
    tables().stream()
        .filter(each -> makers.get(each) == Maker.SLUICE)
        .forEach(each -> session.execute("DROP TABLE " + each));
  }

  /** Names the objects of users that {@link #drop} would have to take along. */
  List<String> dependents() {
    List<String> own =
        makers().entrySet().stream()
            .filter(each -> each.getValue() == Maker.SLUICE)
            .map(Map.Entry::getKey)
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
        asOf + SIGNATURE,
        own.contains(asOf));
  }

  private void createTable(String name, String more) {
    session.execute(
        "CREATE TABLE %s (%s, %s %s)"
            .formatted(
                name,
                TableColumn.declarations(columns()),
                more,
                Ownership.DATASET.constraint(dataset)));
    session.execute(
        "ALTER TABLE " + name + " ALTER _valid_from SET NOT NULL, ALTER _delivery SET NOT NULL");
  }

  /** Adds the key and the history to a table that has its columns. */
  private void completeTable() {
    String key = Names.list(definition.keyFields());
    if (definition.keyed()) {
      session.execute(
          "ALTER TABLE %s ADD CONSTRAINT %s PRIMARY KEY (%s)".formatted(table, primaryKey(), key));
    }
    if (keepsHistory()) {
      createTable(closed, "_valid_to timestamptz NOT NULL,");
      if (definition.keyed()) {
        session.execute("CREATE UNIQUE INDEX ON %s (%s, _valid_from)".formatted(closed, key));
      }
      defineHistory();
    }
  }

  private void widen(Definition before, List<Integer> ids) {
    List<String> actions = new ArrayList<>();
    for (int id : ids) {
      TableColumn column = column(definition.fields().get(id));
      // Cast directly, the real 0.1 would become 0.10000000149011612.
      String detour = before.fields().get(id).type().kind() == ColumnType.Kind.REAL ? "::text" : "";
      actions.add(
          "ALTER %s TYPE %s USING %s%s::%s"
              .formatted(column.quoted(), column.type(), column.quoted(), detour, column.type()));
    }
    new Dependents(
            session, table, ids.stream().map(id -> definition.fields().get(id).name()).toList())
        .around(
            () -> {
              tables()
                  .forEach(
                      each ->
                          session.execute(
                              "ALTER TABLE " + each + " " + String.join(", ", actions)));
              // A change of type discards the column's statistics.
              return session.execute("ANALYZE " + String.join(", ", tables()));
            });
  }

  private List<Integer> changed(Definition before, Function<Field, ?> property) {
    return IntStream.range(0, before.fields().size())
        .filter(
            id ->
                !property
                    .apply(before.fields().get(id))
                    .equals(property.apply(definition.fields().get(id))))
        .boxed()
        .toList();
  }

  private void rename(String relation, String from, String to) {
    session.execute(
        "ALTER TABLE %s RENAME COLUMN %s TO %s"
            .formatted(relation, Names.quote(from), Names.quote(to)));
  }

  /** Replacing a view resets the options that a user has set on it. */
  private String historyOptions() {
    return session
        .first(
            "SELECT array_to_string(reloptions, ', ') FROM pg_class WHERE oid = to_regclass(?) AND reloptions IS NOT NULL",
            row -> "WITH (" + row.getString(1) + ")",
            history)
        .orElse("");
  }

  private String primaryKey() {
    return Names.quote(dataset + "_pkey");
  }

  private List<TableColumn> columns() {
    return Stream.concat(
            definition.fields().stream().map(this::column),
            Stream.of(
                new TableColumn(VALID_FROM, "timestamptz"), new TableColumn("_delivery", "text")))
        .toList();
  }

  private TableColumn column(Field field) {
    if (field.type().kind() != ColumnType.Kind.GEOMETRY) {
      return new TableColumn(field.name(), field.type().toString());
    }
    // Without a modifier, which would admit either flat shapes or those with a height, not both.
    return new TableColumn(
        field.name(),
        field.postgis()
            ? postgisSchema(session).map(schema -> schema + ".").orElse("") + "geometry"
            : "bytea");
  }

  static Optional<String> postgisSchema(Session session) {
    return session.first(
        "SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'postgis'",
        row -> row.getString(1));
  }
}
