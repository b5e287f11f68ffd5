package dev.sluice.ingest.cdc;

import static java.util.Objects.requireNonNull;

import dev.sluice.ingest.cdc.DatasetWriter.Occasion;
import dev.sluice.ingest.cdc.engine.Change;
import dev.sluice.ingest.cdc.engine.Change.Shape;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Dataset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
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
  private final DatasetWriter writer;
  private final String origin;
  private @Nullable Shape shape;
  private int[] places = {};

  MirroredTable(
      SourceTable table, Dataset dataset, Outlet outlet, Optional<PriorValues> priorValues) {
    this.table = table;
    this.dataset = dataset;
    this.outlet = outlet;
    this.priorValues = priorValues;
    writer = new DatasetWriter(dataset, outlet);
    fingerprint = new Fingerprint(table, dataset, outlet.entry(dataset).id());
    origin = table.origin() + ", after log position";
    List<String> naming = writer.keyed() ? writer.keyOf(writer.fields()) : writer.fields();
    if (!table.identity().isEmpty() && !table.identity().containsAll(naming)) {
      throw new ConfigurationException(
          "Cannot follow %s with the key that sluice.yaml gives it, since the log names its rows by %s. Remove 'mutation_key' and 'mode' from the dataset %s, or give the table REPLICA IDENTITY FULL"
              .formatted(table.origin(), table.identity(), dataset.name()));
    }
  }

  /** Replaces all of the dataset's rows by those in a snapshot. */
  void copy(SourceDatabase.Snapshot snapshot, long time) {
    writer.deleteAll(time);
    String from = "snapshot of " + table.origin() + ", row";
    AtomicLong rows = new AtomicLong();
    snapshot.read(
        table,
        writer.fields(),
        cells -> {
          writer.put(cells, new Occasion(time, from, rows.incrementAndGet()));
          if (rows.get() % ROWS_BETWEEN_SIGNS_OF_LIFE == 0) {
            outlet.hasRoom();
          }
        });
  }

  void truncate(long time) {
    writer.deleteAll(time);
  }

  /** Makes ready for the changes of a shape, and tells whether it is new. */
  @SuppressWarnings("ReferenceEquality") // Equal shapes can differ in their types.
  boolean adopt(Shape next) {
    if (next == shape) {
      return false;
    }
    shape = next;
    places = writer.fields().stream().mapToInt(next.columns()::indexOf).toArray();
    return true;
  }

  /** Writes a change in the adopted shape. */
  Outcome write(Change.Row change, long time, long position) {
    Occasion occasion = new Occasion(time, origin, position);
    List<@Nullable String> before = cells(change.before());
    List<@Nullable String> after = cells(change.after());
    if (after == null) {
      writer.delete(requireNonNull(before), occasion);
      return Outcome.WRITTEN;
    }
    if (before == null || !writer.moves(before, after)) {
      return put(after, occasion);
    }
    boolean whole = !after.contains(Change.UNCHANGED);
    if (!whole && priorValues.isEmpty()) {
      return Outcome.NEEDS_PRIOR_VALUES;
    }
    writer.delete(before, occasion);
    Optional<List<@Nullable String>> moved =
        whole
            ? Optional.of(after)
            : priorValues.orElseThrow().complete(writer.keyOf(before), after);
    if (moved.isPresent()) {
      return put(moved.get(), occasion);
    }
    writer.reject(
        RejectCode.REQUIRED,
        "The row got a new key, and the large values that it kept are not at hand. The table is read anew",
        writer.keyOf(after).toString(),
        occasion);
    return Outcome.INCOMPLETE;
  }

  private Outcome put(List<@Nullable String> cells, Occasion occasion) {
    writer.put(cells, occasion);
    priorValues.ifPresent(values -> values.note(writer.keyOf(cells), cells));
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
}
