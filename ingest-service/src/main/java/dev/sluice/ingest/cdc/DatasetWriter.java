package dev.sluice.ingest.cdc;

import dev.sluice.ingest.cdc.engine.Change;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.row.Heading;
import dev.sluice.schemas.row.RawRowWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows of a source's dataset to the open span. A row is its cells in the order of the
 * columns, each text, NULL or {@link Change#UNCHANGED}.
 */
public final class DatasetWriter {
  private final Dataset dataset;
  private final Outlet outlet;
  private final List<String> fields;
  private final int[] key;
  private final BitSet json = new BitSet();

  /** When a row was changed, and where that was read. */
  public record Occasion(long time, String origin, long place) {
    Heading heading(Instruction instruction) {
      return new Heading(instruction, time, origin, place);
    }
  }

  public DatasetWriter(Dataset dataset, Outlet outlet) {
    this.dataset = dataset;
    this.outlet = outlet;
    fields = dataset.columns().stream().map(column -> column.from().get(0)).toList();
    key =
        dataset.key().stream()
            .mapToInt(dataset.columns().stream().map(Column::name).toList()::indexOf)
            .toArray();
    for (int i = 0; i < fields.size(); i++) {
      json.set(i, dataset.columns().get(i).type().kind() == ColumnType.Kind.JSONB);
    }
  }

  /** Returns the source's field for each column. */
  public List<String> fields() {
    return fields;
  }

  public boolean keyed() {
    return key.length > 0;
  }

  public <T extends @Nullable Object> List<T> keyOf(List<T> cells) {
    List<T> values = new ArrayList<>(key.length);
    for (int column : key) {
      values.add(cells.get(column));
    }
    return values;
  }

  /** Tells whether an update makes another row of one, which without a key any update does. */
  public boolean moves(List<@Nullable String> before, List<@Nullable String> after) {
    return !keyed() || !keyOf(before).equals(keyOf(after));
  }

  public void put(List<@Nullable String> cells, Occasion occasion) {
    write(occasion.heading(keyed() ? Instruction.MUTATE : Instruction.INSERT), cells);
  }

  /** Deletes the row with the same key, or without a key one equal row. */
  public void delete(List<@Nullable String> cells, Occasion occasion) {
    List<@Nullable String> naming =
        keyed() ? new ArrayList<>(Collections.nCopies(cells.size(), Change.UNCHANGED)) : cells;
    for (int column : key) {
      naming.set(column, cells.get(column));
    }
    write(occasion.heading(Instruction.DELETE), naming);
  }

  public void deleteAll(long time) {
    outlet.part(dataset).cut(time);
  }

  public void reject(RejectCode code, String reason, String record, Occasion occasion) {
    outlet
        .part(dataset)
        .begin(occasion.heading(Instruction.INSERT))
        .endUnreadable(code, reason, record);
  }

  private void write(Heading heading, List<@Nullable String> cells) {
    RawRowWriter row = outlet.part(dataset).begin(heading);
    for (int i = 0; i < cells.size(); i++) {
      String cell = cells.get(i);
      if (cell == null) {
        row.nothing();
      } else if (cell.equals(Change.UNCHANGED)) {
        row.absent();
      } else if (json.get(i)) {
        row.json(cell);
      } else {
        row.text(cell);
      }
    }
    row.end();
  }
}
