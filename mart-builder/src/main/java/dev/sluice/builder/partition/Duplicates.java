package dev.sluice.builder.partition;

import java.util.function.BiConsumer;
import dev.sluice.schemas.project.Definition;
import dev.sluice.builder.plan.Keyed;
import java.util.List;
import java.util.Optional;
import dev.sluice.schemas.row.Reject;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.builder.history.RowShape;
import dev.sluice.builder.plan.StagedRow;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

/** The rule for a key that a whole table gives twice: the first row counts, and one that differs is bad. */
final class Duplicates {
  private final RowShape shape;
  private final String keyColumns;

  Duplicates(Definition definition) {
    shape = new RowShape(definition);
    keyColumns = definition.key().stream().sorted().map(id -> definition.fields().get(id).name()).collect(joining(", "));
  }

  /** Hands over each bad row among rows in key order, with the first row of its key. */
  void forEach(List<StagedRow> rows, BiConsumer<StagedRow, StagedRow> action) {
    StagedRow first = null;
    for (StagedRow row : rows) {
      if (row.kind() != StagedRow.Kind.PUT) {
        continue;
      }
      if (first == null || Keyed.compare(first, row) != 0) {
        first = row;
      } else if (differs(first.cells(), row)) {
        action.accept(first, row);
      }
    }
  }

  boolean differs(byte[] first, StagedRow repeat) {
    return !shape.agrees(first, repeat.cells());
  }

  /** Words the reject, given the line of the key's first row, or 0 if that is not known. */
  Reject reject(long firstLine, StagedRow repeat) {
    return new Reject(
        repeat.line(), Optional.of(keyColumns), RejectCode.DUPLICATE_KEY,
        "The key '%s' is also on %s, with other values. Is mutation_key the whole key?"
            .formatted(new String(repeat.key(), UTF_8).replace("\t", ", "), firstLine > 0 ? "line " + firstLine : "another line"),
        new String(repeat.cells(), UTF_8));
  }
}
