package dev.sluice.builder.partition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.Keyed;
import dev.sluice.builder.plan.StagedRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The keyed rows of one step, in bounded memory. */
final class KeyedRows {
  /**
   * A step is planned at a few megabytes, and only a key with very many rows can take it this far.
   */
  private static final long MAX_BYTES = 128 << 20;

  private static final int BYTES_PER_ROW = 112;

  /** The low bits of a sort key hold a row's index, and the others the top of its hash. */
  private static final long INDEX_MASK = (1L << 26) - 1;

  private static final Comparator<StagedRow> BY_KEY_AND_LINE =
      Comparator.<StagedRow, Keyed>comparing(row -> row, Keyed::compare)
          .thenComparingLong(StagedRow::line);

  private final List<StagedRow> rows = new ArrayList<>();
  private final boolean refusable;
  private long bytes;

  /** Only a delivery can be refused for a key with too many rows. All others are held whole. */
  KeyedRows(Action action) {
    refusable = action instanceof Action.Load || action instanceof Action.Refuse;
  }

  void addIfKeyed(StagedRow row) {
    if (row.kind().keyed()) {
      bytes += refusable ? row.cells().length + BYTES_PER_ROW : 0;
      if (bytes <= MAX_BYTES) {
        rows.add(row);
      }
    }
  }

  /** Returns the rows by key, and by line within a key. */
  List<StagedRow> inOrder() {
    // Sorting plain numbers is several times faster, and leaves only short runs to compare in full.
    long[] order = new long[rows.size()];
    Arrays.setAll(order, i -> (rows.get(i).hash() & ~INDEX_MASK) | i);
    Arrays.sort(order);
    StagedRow[] sorted = new StagedRow[order.length];
    int runStart = 0;
    for (int i = 0; i < order.length; i++) {
      sorted[i] = rows.get((int) (order[i] & INDEX_MASK));
      if (i + 1 == order.length || (order[i] ^ order[i + 1]) > INDEX_MASK) {
        if (i > runStart) {
          Arrays.sort(sorted, runStart, i + 1, BY_KEY_AND_LINE);
        }
        runStart = i + 1;
      }
    }
    return Arrays.asList(sorted);
  }

  /** Returns the most frequent key if there were too many rows to hold. The check refuses those. */
  Optional<String> hotKey() {
    if (bytes <= MAX_BYTES) {
      return Optional.empty();
    }
    return rows.stream()
        .collect(Collectors.groupingBy(row -> new String(row.key(), UTF_8), Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }
}
