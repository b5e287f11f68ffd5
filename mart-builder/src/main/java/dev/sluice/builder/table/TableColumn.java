package dev.sluice.builder.table;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import java.util.List;

/**
 * A column as Postgres has it.
 *
 * @param type its type as SQL, with its collation if that is not the type's own
 */
public record TableColumn(String name, String type) {
  /** Returns the columns of a table or view in order; none if it does not exist. */
  public static List<TableColumn> of(Session session, String relation) {
    return session.query(
        """
        SELECT attname, format_type(atttypid, atttypmod)
               || CASE WHEN attcollation IN (0, typcollation) THEN ''
                       ELSE ' COLLATE ' || attcollation::regcollation END
        FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
        WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped
        ORDER BY attnum""",
        row -> new TableColumn(row.getString(1), row.getString(2)),
        relation);
  }

  /** Returns the columns as clauses of {@code CREATE TABLE}. */
  public static String declarations(List<TableColumn> columns) {
    return columns.stream().map(TableColumn::declaration).collect(joining(", "));
  }

  public String quoted() {
    return Names.quote(name);
  }

  String declaration() {
    return quoted() + " " + type;
  }
}
