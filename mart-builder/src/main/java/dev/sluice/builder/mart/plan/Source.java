package dev.sluice.builder.mart.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** What a FROM clause reads. */
sealed interface Source {
  String sql();

  List<String> columns();

  /** Returns where a column's values can be looked up; nowhere, if any of them is computed. */
  List<Lookup> lookups(String column);

  /** Returns the columns by which sources are joined within this one. */
  Stream<Lookup> joinLookups();

  Stream<Catalog.Table> tables();

  /**
   * A dataset, its history or snapshots, a mart, or an earlier stage.
   *
   * @param columns all that the query may read
   */
  record Stored(Catalog.Table table, List<String> columns) implements Source {
    @Override
    public String sql() {
      return table.sql();
    }

    @Override
    public List<Lookup> lookups(String column) {
      // Only closed versions have an end.
      int first = column.equals("_valid_to") ? table.storage().size() - 1 : 0;
      return table.columns().stream()
          .filter(found -> found.name().equals(column) && Types.isIndexable(found.type()))
          .flatMap(
              found ->
                  table.storage().stream()
                      .skip(first)
                      .map(part -> new Lookup(part, column, found.type())))
          .toList();
    }

    @Override
    public Stream<Lookup> joinLookups() {
      return Stream.empty();
    }

    @Override
    public Stream<Catalog.Table> tables() {
      return Stream.of(table);
    }
  }

  /** A query: one SELECT, or the UNION ALL of several that work row by row. */
  record Derived(List<Select> branches, List<String> columns) implements Source {
    boolean isRowByRow() {
      return branches.stream().allMatch(Select::isRowByRow);
    }

    @Override
    public String sql() {
      return branches.stream()
          .map(branch -> branch.query(Select.named(branch.outputs(), columns), "true"))
          .collect(joining(" UNION ALL ", "(", ")"));
    }

    @Override
    public List<Lookup> lookups(String column) {
      int index = columns.indexOf(column);
      if (index < 0) {
        return List.of();
      }
      List<List<Lookup>> found =
          branches.stream().map(branch -> branch.lookups(branch.outputs().get(index))).toList();
      return found.contains(List.<Lookup>of())
          ? List.of()
          : found.stream().flatMap(List::stream).toList();
    }

    @Override
    public Stream<Lookup> joinLookups() {
      return branches.stream().flatMap(Select::joinLookups);
    }

    @Override
    public Stream<Catalog.Table> tables() {
      return branches.stream()
          .flatMap(branch -> branch.joins().stream())
          .flatMap(join -> join.source().tables());
    }
  }
}
