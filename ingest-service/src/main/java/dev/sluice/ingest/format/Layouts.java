package dev.sluice.ingest.format;

import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.ReadSettings.Format;
import dev.sluice.schemas.row.Layout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Maps a fixed list of fields, such as a header, to a dataset's columns. */
final class Layouts {
  private Layouts() {}

  /** Matches by name. A needed column that has no field, or any that has two, is a refusal. */
  static Layout byName(
      Format format,
      List<String> fields,
      String delimiter,
      Dataset dataset,
      Function<String, RefusedException> refusal) {
    FieldNames names = new FieldNames(fields);
    List<Integer> cells = new ArrayList<>();
    List<Wanted> lacking = new ArrayList<>();
    for (Wanted wanted : Wanted.by(dataset)) {
      List<Integer> positions = names.find(wanted);
      if (positions.size() > 1) {
        throw refusal.apply("the " + names.describeAmbiguity(wanted, positions));
      }
      if (positions.isEmpty() && wanted.needed()) {
        lacking.add(wanted);
      }
      cells.add(positions.isEmpty() ? Layout.LACKING : positions.get(0));
    }
    boolean unrelated = cells.stream().allMatch(cell -> cell == Layout.LACKING);
    if (unrelated || !lacking.isEmpty()) {
      throw refusal.apply(
          (format == Format.LOG ? "read.pattern has " : "the header has ")
              + Wanted.describeLack(unrelated ? Wanted.by(dataset) : lacking, fields)
              + (unrelated && format == Format.CSV
                  ? ". Check read.delimiter and read.format too, and set read.header to false if there is no header"
                  : ""));
    }
    int columns = dataset.columns().size();
    int instruction = cells.size() > columns ? cells.get(columns) : Layout.LACKING;
    return new Layout(
        format, fields, List.copyOf(cells.subList(0, columns)), instruction, delimiter);
  }

  /** Gives the first {@code width} columns a field each, in their order. */
  static Layout byPosition(Format format, int width, String delimiter, Dataset dataset) {
    List<String> names = dataset.columns().stream().map(Column::name).toList();
    return new Layout(
        format,
        names.stream().limit(width).toList(),
        IntStream.range(0, names.size()).mapToObj(i -> i < width ? i : Layout.LACKING).toList(),
        dataset
            .instruction()
            .map(names::indexOf)
            .filter(i -> i >= 0 && i < width)
            .orElse(Layout.LACKING),
        delimiter);
  }

  static Set<Integer> usedCells(Layout layout) {
    Set<Integer> used = new HashSet<>(layout.columnCells());
    used.add(layout.instructionCell());
    return used;
  }

  static List<String> notes(Layout layout) {
    Set<Integer> used = usedCells(layout);
    return Messages.notLoaded(
        IntStream.range(0, layout.fields().size())
            .filter(cell -> !used.contains(cell))
            .mapToObj(
                cell ->
                    layout.fields().get(cell).isBlank()
                        ? "(field " + (cell + 1) + ", without a name)"
                        : layout.fields().get(cell))
            .toList());
  }
}
