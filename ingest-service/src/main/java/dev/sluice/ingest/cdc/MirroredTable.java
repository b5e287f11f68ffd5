package dev.sluice.ingest.cdc;

import dev.sluice.ingest.cdc.engine.Change;
import dev.sluice.ingest.cdc.engine.Change.Shape;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.ingest.publish.Part;
import dev.sluice.schemas.error.ConfigurationException;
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
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes one table's rows and changes as rows of its dataset. */
final class MirroredTable {
  /** What became of a change. */
  enum Outcome {
    WRITTEN,
    /** The table has to be read anew to be right. */
    INCOMPLETE,
    /** Nothing was written, since that needs {@link PriorValues}. */
    NEEDS_PRIOR_VALUES
  }

  private static final int ROWS_BETWEEN_SIGNS_OF_LIFE = 4096;

  final SourceTable table;
  final Dataset dataset;
  final Fingerprint fingerprint;
  final Optional<PriorValues> priorValues;
  private final Outlet outlet;
  private final String origin;
  private final List<String> fields;
  private final int[] key;
  private final BitSet json = new BitSet();
  private @Nullable Shape shape;
  private int[] places = {};

  MirroredTable(
      SourceTable table, Dataset dataset, Outlet outlet, Optional<PriorValues> priorValues) {
    this.table = table;
    this.dataset = dataset;
    this.outlet = outlet;
    this.priorValues = priorValues;
    fingerprint = new Fingerprint(table, dataset, outlet.entry(dataset).id());
    origin = table.origin() + ", after log position";
    fields = dataset.columns().stream().map(column -> column.from().get(0)).toList();
    key =
        dataset.key().stream()
            .mapToInt(dataset.columns().stream().map(Column::name).toList()::indexOf)
            .toArray();
    for (int i = 0; i < fields.size(); i++) {
      json.set(i, dataset.columns().get(i).type().kind() == ColumnType.Kind.JSONB);
    }
    List<String> naming =
        key.length == 0 ? fields : IntStream.of(key).mapToObj(fields::get).toList();
    if (!table.identity().isEmpty() && !table.identity().containsAll(naming)) {
      throw new ConfigurationException(
          "Cannot follow %s with the key that sluice.yaml gives it, since the log names its rows by %s. Remove 'mutation_key' and 'mode' from the dataset %s, or give the table REPLICA IDENTITY FULL"
              .formatted(table.origin(), table.identity(), dataset.name()));
    }
  }

  /** Replaces all of the dataset's rows by those in a snapshot. */
  void copy(SourceDatabase.Snapshot snapshot, long time) {
    Part part = outlet.part(dataset);
    part.cut(time);
    String from = "snapshot of " + table.origin() + ", row";
    AtomicLong rows = new AtomicLong();
    snapshot.read(
        table,
        fields,
        cells -> {
          write(
              part.begin(new Heading(Instruction.INSERT, time, from, rows.incrementAndGet())),
              cells);
          if (rows.get() % ROWS_BETWEEN_SIGNS_OF_LIFE == 0) {
            outlet.hasRoom();
          }
        });
  }

  /** Makes ready for the changes of a shape, and tells whether it is new. */
  @SuppressWarnings("ReferenceEquality") // Equal shapes can differ in their types.
  boolean adopt(Shape next) {
    if (next == shape) {
      return false;
    }
    shape = next;
    places = fields.stream().mapToInt(next.columns()::indexOf).toArray();
    return true;
  }

  /** Writes a change in the adopted shape. */
  Outcome write(Change.Row change, long time, long position) {
    List<@Nullable String> before = cells(change.before());
    List<@Nullable String> after = cells(change.after());
    boolean moves =
        before != null && after != null && (key.length == 0 || !keyOf(before).equals(keyOf(after)));
    Optional<List<@Nullable String>> whole = Optional.ofNullable(after);
    if (before != null && after != null && moves && after.contains(Change.UNCHANGED)) {
      if (priorValues.isEmpty()) {
        return Outcome.NEEDS_PRIOR_VALUES;
      }
      whole = priorValues.get().complete(keyOf(before), after);
    }
    Part part = outlet.part(dataset);
    if (before != null && (after == null || moves)) {
      write(part.begin(new Heading(Instruction.DELETE, time, origin, position)), naming(before));
    }
    if (after == null) {
      return Outcome.WRITTEN;
    }
    RawRowWriter row =
        part.begin(
            new Heading(
                key.length == 0 ? Instruction.INSERT : Instruction.MUTATE, time, origin, position));
    if (whole.isEmpty()) {
      row.endUnreadable(
          RejectCode.REQUIRED,
          "The row got a new key, and the large values that it kept are not at hand. The table is read anew",
          keyOf(after).toString());
      return Outcome.INCOMPLETE;
    }
    write(row, whole.get());
    if (priorValues.isPresent()) {
      priorValues.get().note(keyOf(after), whole.get());
    }
    return Outcome.WRITTEN;
  }

  /** Puts values in the order of the dataset's columns. One that did not exist yet is NULL. */
  private @Nullable List<@Nullable String> cells(@Nullable List<@Nullable String> values) {
    if (values == null) {
      return null;
    }
    List<@Nullable String> cells = new ArrayList<>(places.length);
    for (int place : places) {
      cells.add(place >= 0 ? values.get(place) : null);
    }
    return cells;
  }

  private List<@Nullable String> keyOf(List<@Nullable String> cells) {
    List<@Nullable String> values = new ArrayList<>(key.length);
    for (int column : key) {
      values.add(cells.get(column));
    }
    return values;
  }

  /** Returns the cells that name a row: its key, or without one all of them. */
  private List<@Nullable String> naming(List<@Nullable String> cells) {
    if (key.length == 0) {
      return cells;
    }
    List<@Nullable String> named =
        new ArrayList<>(Collections.nCopies(cells.size(), Change.UNCHANGED));
    for (int column : key) {
      named.set(column, cells.get(column));
    }
    return named;
  }

  private void write(RawRowWriter row, List<@Nullable String> cells) {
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
