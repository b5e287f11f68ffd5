package dev.sluice.builder.write;

import dev.sluice.builder.mart.Deltas;
import dev.sluice.catalog.Names;
import dev.sluice.schemas.project.Mode;
import java.util.Optional;

/**
 * A dataset's current or closed versions. Whatever is written to them is recorded for the marts.
 */
final class VersionTable {
  private final Target target;
  private final String name;
  private final String moreColumns;
  private final String[] relations;

  private VersionTable(Target target, String name, String moreColumns, String... relations) {
    this.target = target;
    this.name = name;
    this.moreColumns = moreColumns;
    this.relations = relations;
  }

  static VersionTable current(Target target) {
    String dataset = target.definition.dataset();
    return target.definition.mode() == Mode.APPEND
        ? new VersionTable(target, target.current(), "", dataset)
        : new VersionTable(target, target.current(), "", dataset, dataset + "_history");
  }

  static VersionTable closed(Target target) {
    return new VersionTable(
        target, target.closed(), ", _valid_to", target.definition.dataset() + "_history");
  }

  /** Returns a buffer for new rows, in the batch's columns. */
  CopyBuffer copy() {
    String columns = target.columns() + moreColumns;
    return new CopyBuffer(
        target.session,
        "COPY " + name + " (" + columns + ") FROM STDIN",
        (lines, rows) -> target.deltas.copied(lines, rows, columns, relations));
  }

  /** Adds the rows of a query, in the batch's columns, and returns their number. */
  long insert(String query) {
    return insert(target.columns() + moreColumns, query);
  }

  /** Takes what follows the table, which is called {@code t}, in a DELETE. */
  long delete(String clauses) {
    return write(Deltas.REMOVED, "DELETE FROM " + name + " t " + clauses);
  }

  /**
   * Updates the rows {@code t} that meet a condition.
   *
   * @param other one more table that the assignments and the condition read
   */
  long update(String assignments, Optional<String> other, String condition) {
    String former =
        "SELECT t.* FROM %s t%s WHERE %s"
            .formatted(name, other.map(table -> ", " + table).orElse(""), condition);
    target.deltas.record(Deltas.REMOVED, former, allColumns() + moreColumns, relations);
    return write(
        Deltas.ADDED,
        "UPDATE %s t SET %s%s WHERE %s"
            .formatted(
                name, assignments, other.map(table -> " FROM " + table).orElse(""), condition));
  }

  /** Moves rows to the dataset's other table; to the closed one, with the end of their validity. */
  void move(String condition, VersionTable to, Optional<String> validTo) {
    to.insert(
        allColumns() + to.moreColumns,
        "SELECT %s%s FROM %s WHERE %s"
            .formatted(allColumns(), validTo.map(end -> ", " + end).orElse(""), name, condition));
    delete("WHERE " + condition);
  }

  private long insert(String columns, String query) {
    return write(Deltas.ADDED, "INSERT INTO %s AS t (%s) %s".formatted(name, columns, query));
  }

  private long write(int sign, String statement) {
    return target.deltas.write(sign, statement, allColumns() + moreColumns, relations);
  }

  /** A stored row may have fields that were added after the batch was sent. */
  private String allColumns() {
    return Names.list(target.definition.fields()) + ", _valid_from, _delivery";
  }
}
