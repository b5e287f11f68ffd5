package dev.sluice.builder.partition;

import java.util.ArrayList;
import java.util.stream.Collectors;
import dev.sluice.builder.plan.Keyed;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import dev.sluice.builder.plan.StagedRow;
import static java.nio.charset.StandardCharsets.UTF_8;

/** The keyed rows of one step, in bounded memory. */
final class KeyedRows {
  /** A step is planned at a few megabytes, and only a key with very many rows can take it this far. */
  static final long MAX_BYTES = 128 << 20;

  private static final int BYTES_PER_ROW = 112;

  private final List<StagedRow> rows = new ArrayList<>();
  private long bytes;

  void addIfKeyed(StagedRow row) {
    if (row.kind() != StagedRow.Kind.FACT && row.kind() != StagedRow.Kind.REJECT) {
      // A restored row is never dropped: its key was taken in once.
      bytes += row.delivery() > 0 ? 0 : row.cells().length + BYTES_PER_ROW;
      if (bytes <= MAX_BYTES) {
        rows.add(row);
      }
    }
  }

  /** Returns the rows by key, and by line within a key. */
  List<StagedRow> inOrder() {
    rows.sort((left, right) -> {
      int byKey = Keyed.compare(left, right);
      return byKey != 0 ? byKey : Long.compare(left.line(), right.line());
    });
    return rows;
  }

  /** Returns the most frequent key if there were too many rows to hold. The check refuses those. */
  Optional<String> hotKey() {
    if (bytes <= MAX_BYTES) {
      return Optional.empty();
    }
    return rows.stream()
        .collect(Collectors.groupingBy(row -> new String(row.key(), UTF_8), Collectors.counting()))
        .entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }
}
