package dev.sluice.builder.table;

import static java.util.stream.Collectors.toSet;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Definition.Field;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.PartitionBy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The tables, the view and the function of one dataset, and the SQL that makes them. */
public final class DatasetObjects {
  static final String SIGNATURE = "(timestamptz)";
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
        .create(Optional.empty());
  }

  boolean keepsHistory() {
    return definition.mode() != Mode.APPEND;
  }

  /** Returns the tables that hold the dataset's rows. */
  List<String> tables() {
    return keepsHistory() ? List.of(table, closed) : List.of(table);
  }

  /** Returns the snapshot table, if Sluice has made one. It follows the columns of the others. */
  Optional<String> snapshot() {
    return Optional.of(session.names().snapshot(dataset))
        .filter(name -> keepsHistory() && new SnapshotTable(session, definition).exists());
  }

  void create(Optional<PartitionBy> partitionBy) {
    createTable(table, "", partitionBy.map(PartitionedTable::clause).orElse(""));
    partitionBy.ifPresent(setting -> PartitionedTable.complete(session, dataset, setting));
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

  private void createTable(String name, String more, String partitioning) {
    session.execute(
        "CREATE TABLE %s (%s, %s %s) %s"
            .formatted(
                name,
                TableColumn.declarations(columns()),
                more,
                Ownership.DATASET.constraint(dataset),
                partitioning));
    session.execute(
        "ALTER TABLE " + name + " ALTER _valid_from SET NOT NULL, ALTER _delivery SET NOT NULL");
  }

  /** Adds the key and the history to a table that has its columns. */
  void completeTable() {
    String key = Names.list(definition.keyFields());
    if (definition.keyed()) {
      session.execute(
          "ALTER TABLE %s ADD CONSTRAINT %s PRIMARY KEY (%s)".formatted(table, primaryKey(), key));
    }
    if (keepsHistory()) {
      createTable(closed, "_valid_to timestamptz NOT NULL,", "");
      if (definition.keyed()) {
        session.execute("CREATE UNIQUE INDEX ON %s (%s, _valid_from)".formatted(closed, key));
      }
      defineHistory();
    }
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

  String primaryKey() {
    return session.names().primaryKey(dataset);
  }

  List<TableColumn> columns() {
    return Stream.concat(
            definition.fields().stream().map(this::column),
            Stream.of(
                new TableColumn(VALID_FROM, "timestamptz"), new TableColumn("_delivery", "text")))
        .toList();
  }

  TableColumn column(Field field) {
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
