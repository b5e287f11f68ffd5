package dev.sluice.builder.table;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import java.util.ArrayList;
import java.util.List;

/** Gives a table other columns and other rows. It keeps its identity, and users' objects on it. */
public final class Reshape {
  private Reshape() {}

  /**
   * Empties the table, changes its columns and has it filled.
   *
   * @return the indexes and constraints that went with a column which is gone
   */
  public static List<String> apply(
      Session session, String table, List<TableColumn> wanted, Runnable fill) {
    session.execute("LOCK TABLE " + table);
    // Postgres adds columns at the end only, so all from the first one out of place are made anew.
    int kept = 0;
    List<String> dropped = new ArrayList<>();
    for (TableColumn column : TableColumn.of(session, table)) {
      if (kept < wanted.size() && column.equals(wanted.get(kept))) {
        kept++;
      } else {
        dropped.add(column.name());
      }
    }
    List<String> actions = new ArrayList<>();
    dropped.forEach(name -> actions.add("DROP COLUMN " + Names.quote(name)));
    wanted
        .subList(kept, wanted.size())
        .forEach(column -> actions.add("ADD COLUMN " + column.declaration()));
    Attachments attachments = Attachments.ofColumns(session, table, dropped);
    return new Dependents(session, table, dropped)
        .around(
            () -> {
              session.execute("DELETE FROM " + table);
              if (!actions.isEmpty()) {
                session.execute("ALTER TABLE " + table + " " + String.join(", ", actions));
              }
              fill.run();
              return attachments.restore();
            });
  }
}
