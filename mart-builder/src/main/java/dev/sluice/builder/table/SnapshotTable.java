package dev.sluice.builder.table;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.Definition;

/** The table {@code NAME_snapshot}, as an object in Postgres. */
public final class SnapshotTable {
  private final Session session;
  private final Definition definition;
  private final String table;

  public SnapshotTable(Session session, Definition definition) {
    this.session = session;
    this.definition = definition;
    this.table = session.names().snapshot(definition.dataset());
  }

  /** Tells whether Sluice has made it. */
  public boolean exists() {
    return maker() == Ownership.Maker.SLUICE;
  }

  /** Fails if something else has its name. */
  public void requireOwnName() {
    if (maker() == Ownership.Maker.USER) {
      throw Ownership.DATASET.taken(table, definition.dataset());
    }
  }

  /** Makes it, without partitions. */
  public void create() {
    create(table, "PARTITION BY RANGE (snapshot_date)");
  }

  /** Makes an empty, temporary likeness, for queries to be tried on. */
  public void createStandIn() {
    create(new Names("pg_temp").snapshot(definition.dataset()), "");
  }

  private void create(String name, String partitioning) {
    session.execute(
        "CREATE TABLE %s (snapshot_date date NOT NULL, %s, %s %s) %s"
            .formatted(
                name,
                TableColumn.declarations(new DatasetObjects(session, definition).columns()),
                definition.keyed()
                    ? "PRIMARY KEY (" + Names.list(definition.keyFields()) + ", snapshot_date),"
                    : "",
                Ownership.DATASET.constraint(definition.dataset()),
                partitioning));
  }

  private Ownership.Maker maker() {
    return Ownership.DATASET.maker(session, table, definition.dataset());
  }
}
