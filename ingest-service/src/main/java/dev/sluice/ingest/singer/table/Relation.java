package dev.sluice.ingest.singer.table;

import dev.sluice.schemas.project.ColumnType.Kind;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a stream's fields have been put. It is stored and only ever grows, so no later schema moves
 * a field to another column.
 *
 * @param path leads from a row of the parent to the array whose items are this relation's rows
 * @param children the views that unfold its arrays
 */
public record Relation(String name, List<String> path, List<Slot> slots, List<Relation> children) {
  /** A column, and the path to its value in a record or an item. */
  public record Slot(List<String> path, String name, Kind kind) {}

  public static Relation empty(String name) {
    return new Relation(name, List.of(), List.of(), List.of());
  }

  /** Returns its own name and those of all views below it. */
  public Stream<String> names() {
    return Stream.concat(Stream.of(name), children.stream().flatMap(Relation::names));
  }
}
