package dev.sluice.ingest.format;

import static java.util.stream.Collectors.toSet;

import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Mode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A value that a dataset looks for in each record: a column or the instruction.
 *
 * @param fields the names that it may go by, in order of preference
 * @param rivals fields that it must not take for being spelled alike, since a column has that name
 * @param needed whether a file must have it
 */
record Wanted(
    String name, List<String> fields, Set<String> rivals, boolean needed, boolean geometry) {

  /** Returns the columns in their order, and then the instruction if there is one. */
  static List<Wanted> by(Dataset dataset) {
    Set<String> names =
        dataset.columns().stream()
            .filter(column -> column.from().isEmpty())
            .map(Column::name)
            .collect(toSet());
    List<Wanted> wanted = new ArrayList<>();
    for (Column column : dataset.columns()) {
      boolean byName = column.from().isEmpty();
      wanted.add(
          new Wanted(
              column.name(),
              byName
                  ? Stream.concat(Stream.of(column.name()), column.was().stream()).toList()
                  : column.from(),
              byName ? names : Set.of(),
              dataset.key().contains(column.name())
                  || (dataset.mode() != Mode.MUTATION && !column.optional()),
              column.type().kind() == ColumnType.Kind.GEOMETRY));
    }
    dataset
        .instruction()
        .ifPresent(field -> wanted.add(new Wanted(field, List.of(field), Set.of(), true, false)));
    return List.copyOf(wanted);
  }

  /**
   * How well a line would do as a header.
   *
   * @param whole whether it has every needed column
   */
  record Fit(int fields, int matches, boolean whole) {
    /** A single word could be a title that happens to name a column. */
    boolean isHeader() {
      return whole && matches > 0 && fields > 1;
    }
  }

  static Fit fit(List<Wanted> wanted, FieldNames names) {
    List<Wanted> lacking = wanted.stream().filter(one -> names.find(one).isEmpty()).toList();
    return new Fit(
        names.names().size(),
        wanted.size() - lacking.size(),
        lacking.stream().noneMatch(Wanted::needed));
  }

  /** Says what a file lacks, and what mends that. */
  static String describeLack(List<Wanted> lacking, Collection<String> fields) {
    return ("no field for %s. The fields are: %s. Name the right field under the column's 'from', or set"
            + " 'optional: true' on a column outside the key that a file may lack")
        .formatted(
            Messages.list(lacking.stream().map(Wanted::label).toList()),
            fields.isEmpty() ? "none" : Messages.list(fields));
  }

  private String label() {
    return fields.contains(name) ? name : name + " (from " + String.join(" or ", fields) + ")";
  }
}
