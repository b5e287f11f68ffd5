package dev.sluice.ingest.singer.tap;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.ingest.cdc.Fingerprint;
import dev.sluice.ingest.cdc.SourceDatabase.Snapshot;
import dev.sluice.ingest.cdc.SourceTable;
import dev.sluice.ingest.cdc.engine.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A LOG_BASED stream. It follows the log while its bookmark has a position. What records cannot
 * say, such as a TRUNCATE, takes that position away, and the table is then sent whole.
 */
final class LoggedStream {
  private static final String LSN = "lsn";
  private static final String FINGERPRINT = "fingerprint";

  final Selection selection;
  private final SourceTable table;
  private final TapOutput output;
  private final ObjectNode bookmark;
  private final List<String> columns;
  private final List<String> key;
  private final Fingerprint fingerprint;
  private @Nullable RecordWriter writer;
  private Change.@Nullable Shape shape;
  private int[] places = {};
  private long rows;

  LoggedStream(Selection selection, SourceTable table, TapOutput output) {
    this.selection = selection;
    this.table = table;
    this.output = output;
    bookmark = output.bookmark(selection);
    columns = selection.columns().stream().map(SourceColumn::name).toList();
    key = selection.entry().key();
    fingerprint = new Fingerprint(table, List.of(selection.stream(), columns, key).toString());
    if (!fingerprint.continues(bookmark.path(FINGERPRINT).asText())) {
      startOver();
    }
  }

  long rows() {
    return rows;
  }

  /** Returns the place in the log that a target has reached, or will reach with the next state. */
  Optional<Long> position() {
    return Optional.ofNullable(bookmark.get(LSN)).map(JsonNode::asLong);
  }

  void startOver() {
    bookmark.remove(List.of(LSN, FINGERPRINT));
  }

  void advance(long position) {
    if (bookmark.has(LSN)) {
      bookmark.put(LSN, position);
    }
  }

  /** Takes the end of the transaction before the change. */
  void send(Change.Row change, long position) {
    if (!bookmark.has(LSN)) {
      return;
    }
    adopt(change.shape());
    List<@Nullable String> before = change.before();
    List<@Nullable String> after = change.after();
    boolean inserts = change.inserts();
    boolean named = !key.isEmpty() && table.identity().containsAll(key);
    boolean moves = named && before != null && after != null && !keyOf(before).equals(keyOf(after));
    if (!change.shape().columns().containsAll(columns)
        || !(inserts || named)
        || (moves && cells(requireNonNull(after)).contains(Change.UNCHANGED))) {
      startOver();
      return;
    }
    if (after == null || moves) {
      send(keyOf(requireNonNull(before)), change.time(), true, position);
    }
    if (after != null) {
      send(cells(after), change.time(), false, position);
    }
  }

  /** Sends the table whole, and follows the log from the snapshot on. */
  void copy(Snapshot snapshot) {
    output.replace(
        selection,
        version -> {
          RecordWriter records = new RecordWriter(output, selection, version);
          records.extractedAt(snapshot.time());
          snapshot.read(
              table,
              columns,
              cells -> {
                records.begin(cells);
                records.end();
                rows++;
              });
        });
    bookmark.put(LSN, snapshot.position()).put(FINGERPRINT, fingerprint.toString());
    output.syncing(Optional.empty());
  }

  private void send(List<@Nullable String> cells, long time, boolean deleted, long position) {
    if (writer == null) {
      output.send(selection.schemaMessage());
      writer = new RecordWriter(output, selection, bookmark.path("version").asLong());
    }
    writer.extractedAt(time);
    writer.begin(cells);
    writer.endChange(deleted, position);
    rows++;
  }

  @SuppressWarnings("ReferenceEquality") // One object stands for one state of the table.
  private void adopt(Change.Shape next) {
    if (next != shape) {
      shape = next;
      places = columns.stream().mapToInt(next.columns()::indexOf).toArray();
    }
  }

  private List<@Nullable String> cells(List<@Nullable String> values) {
    List<@Nullable String> cells = new ArrayList<>(places.length);
    for (int place : places) {
      cells.add(place < 0 ? Change.UNCHANGED : values.get(place));
    }
    return cells;
  }

  /** Returns a row's cells with all but its key left out. */
  private List<@Nullable String> keyOf(List<@Nullable String> values) {
    List<@Nullable String> cells = cells(values);
    for (int i = 0; i < cells.size(); i++) {
      if (!key.contains(columns.get(i))) {
        cells.set(i, Change.UNCHANGED);
      }
    }
    return cells;
  }
}
