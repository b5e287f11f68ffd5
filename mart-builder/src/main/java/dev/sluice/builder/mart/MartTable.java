package dev.sluice.builder.mart;

import dev.sluice.builder.table.Ownership;
import dev.sluice.builder.table.Reshape;
import dev.sluice.builder.table.TableColumn;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.MartQuery;
import java.util.List;

/** The table that holds a mart. */
final class MartTable {
  private static final String STAGE = "pg_temp.sluice_stage";

  private final Session session;
  private final String name;
  private final String table;

  MartTable(Session session, String name) {
    this.session = session;
    this.name = name;
    this.table = session.names().table(name);
  }

  /** Tells whether the table exists, and refuses one that Sluice did not make for this mart. */
  boolean exists() {
    return switch (Ownership.MART.maker(session, table, name)) {
      case NOBODY -> false;
      case SLUICE -> true;
      case USER -> throw Ownership.MART.taken(table, name);
    };
  }

  boolean has(List<TableColumn> columns) {
    return TableColumn.of(session, table).equals(columns);
  }

  /**
   * Keeps rows from being cast to fit old columns, or written to a table that took the mart's name.
   */
  void requireFit(Mart mart) {
    if (!mart.standing().outdated()) {
      return;
    }
    List<TableColumn> columns =
        new Analyzer(session, List.of(), List.of())
            .analyze(new QueryText(new MartQuery(mart.name(), mart.query())))
            .columns();
    if (!exists() || !has(columns) || !columns.equals(mart.analysis().columns())) {
      throw new ConfigurationException(
          "its table no longer has the columns of its query; 'sluice run' rebuilds it");
    }
  }

  void create(List<TableColumn> columns) {
    create(table, columns);
  }

  /** Makes an empty, temporary likeness of the table, for queries to be tried on. */
  void createStandIn(List<TableColumn> columns) {
    create("pg_temp." + Names.quote(name), columns);
  }

  /** Gives the table the columns and rows of a query, and returns what could not be kept. */
  List<String> reshape(Mart mart) {
    // The query runs first, so that readers do not wait for it.
    session.execute(
        "CREATE TABLE " + STAGE + " AS SELECT * FROM (\n" + mart.query() + "\n) AS query");
    new Indexes(session).dropFrom(table);
    List<String> lost =
        Reshape.apply(
            session,
            table,
            mart.analysis().columns(),
            () -> session.execute("INSERT INTO " + table + " TABLE " + STAGE));
    session.execute("DROP TABLE " + STAGE + "; ANALYZE " + table);
    return lost;
  }

  private void create(String target, List<TableColumn> columns) {
    session.execute(
        "CREATE TABLE %s (%s, %s)"
            .formatted(target, TableColumn.declarations(columns), Ownership.MART.constraint(name)));
  }
}
