package dev.sluice.ingest.format;

import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.project.ReadSettings.Format;
import dev.sluice.schemas.row.CellKind;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowReader;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.Reject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Holds back the rows that {@code read.select} does not choose, and the fields under {@code
 * exclude}.
 */
final class Sieve implements RowSource {
  /** Opens the rows for a dataset that also has a column for each field to select by. */
  interface Opener {
    RowSource open(Dataset wider) throws IOException;
  }

  private record Choice(int cell, Set<String> values) {}

  private final RowSource rows;
  private final Layout layout;
  private final Exclusion exclusion;
  private final BitSet excluded = new BitSet();
  private final List<Choice> choices;
  private final RawRowWriter scratch = new RawRowWriter();
  private long filtered;

  private Sieve(RowSource rows, Dataset dataset, List<Choice> choices) {
    this.rows = rows;
    this.choices = choices;
    Layout wider = rows.layout();
    layout =
        new Layout(
            wider.format(),
            wider.fields(),
            List.copyOf(wider.columnCells().subList(0, dataset.columns().size())),
            wider.instructionCell(),
            wider.delimiter());
    // JSON has lost its excluded fields before it was split.
    exclusion = new Exclusion(layout.format().isJson() ? List.of() : dataset.exclude());
    for (int cell = 0; cell < layout.fields().size(); cell++) {
      excluded.set(cell, exclusion.covers(layout.fields().get(cell)));
    }
  }

  static RowSource open(String file, Dataset dataset, ReadSettings read, Opener opener)
      throws IOException {
    List<Column> columns = new ArrayList<>(dataset.columns());
    List<String> names = new ArrayList<>(columns.stream().map(Column::name).toList());
    for (String field : read.select().keySet()) {
      if (!names.contains(field)) {
        if (!read.header() && read.fields().isEmpty()) {
          throw Messages.refusal(
              file, "without a header, read.select takes columns, and '" + field + "' is none");
        }
        names.add(field);
        columns.add(Column.of(field, ColumnType.of(ColumnType.Kind.TEXT)));
      }
    }
    RowSource rows = opener.open(dataset.withColumns(columns));
    if (read.select().isEmpty()
        && (dataset.exclude().isEmpty() || rows.layout().format().isJson())) {
      return rows;
    }
    List<Choice> choices = new ArrayList<>();
    for (Map.Entry<String, List<String>> choice : read.select().entrySet()) {
      int cell = rows.layout().columnCells().get(names.indexOf(choice.getKey()));
      if (cell == Layout.LACKING) {
        rows.close();
        throw Messages.refusal(
            file, "it has no field for '" + choice.getKey() + "' of read.select");
      }
      choices.add(new Choice(cell, Set.copyOf(choice.getValue())));
    }
    return new Sieve(rows, dataset, choices);
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public boolean next(RawRowWriter out) throws IOException {
    for (; rows.next(scratch); filtered++) {
      RawRowReader row = new RawRowReader(scratch.drain());
      row.next();
      if (row.unreadable().isPresent() || isChosen(row)) {
        copy(row, out);
        return true;
      }
    }
    return false;
  }

  @Override
  public long filtered() {
    return filtered;
  }

  @Override
  public List<String> notes() {
    return Stream.concat(rows.notes().stream(), exclusion.notes().stream()).toList();
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }

  private boolean isChosen(RawRowReader row) {
    return choices.stream()
        .allMatch(choice -> choice.values.contains(row.text(choice.cell).strip()));
  }

  private void copy(RawRowReader row, RawRowWriter out) {
    out.begin(row.line());
    if (row.unreadable().isPresent()) {
      Reject reject = row.unreadable().get();
      out.endUnreadable(reject.code(), reject.message(), exclusion.withhold(reject.raw()));
      return;
    }
    for (int cell = 0; cell < row.cells(); cell++) {
      switch (excluded.get(cell) ? CellKind.NULL : row.kind(cell)) {
        case ABSENT -> out.absent();
        case NULL -> out.nothing();
        case TEXT -> out.text(row.text(cell));
        case JSON -> out.json(row.text(cell));
      }
    }
    if (layout.format() == Format.CSV) {
      out.end();
    } else {
      out.end(exclusion.withhold(row.record(layout.delimiter())));
    }
  }
}
