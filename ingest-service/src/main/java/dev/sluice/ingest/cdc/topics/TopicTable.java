package dev.sluice.ingest.cdc.topics;

import java.util.stream.IntStream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.ingest.cdc.DatasetWriter;
import dev.sluice.ingest.cdc.DatasetWriter.Occasion;
import dev.sluice.ingest.cdc.PriorValues;
import dev.sluice.ingest.cdc.engine.Change;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.row.type.BadValueException;
import dev.sluice.schemas.row.type.Excerpt;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes the change events of one table as rows of its dataset. */
final class TopicTable {
  /** Debezium's stand-in for a large value that an update left alone. */
  private static final String UNAVAILABLE = "__debezium_unavailable_value";

  private static final Set<String> SCALAR_STAND_INS =
      Set.of(
          UNAVAILABLE,
          Base64.getEncoder().encodeToString(UNAVAILABLE.getBytes(UTF_8)),
          UUID.nameUUIDFromBytes(UNAVAILABLE.getBytes(UTF_8)).toString(),
          "{\"%1$s\":\"%1$s\"}".formatted(UNAVAILABLE));
  private static final String AS_NUMBERS =
      UNAVAILABLE.chars().mapToObj(Integer::toString).collect(joining(",", "[", "]"));

  final Dataset dataset;
  final Optional<PriorValues> priorValues;
  private final DatasetWriter writer;

  TopicTable(Dataset dataset, Outlet outlet, Optional<PriorValues> priorValues) {
    this.dataset = dataset;
    this.priorValues = priorValues;
    writer = new DatasetWriter(dataset, outlet);
  }

  static boolean lacksValues(ChangeEvent event) {
    return event.after().properties().stream().anyMatch(field -> isStandIn(field.getValue()));
  }

  /** Throws {@link IllegalArgumentException}, before it writes anything, if it cannot. */
  void write(ChangeEvent event, Map<String, FieldType> types, Occasion occasion) {
    String operation = event.operation();
    if (operation.equals("t")) {
      writer.deleteAll(occasion.time());
      return;
    }
    boolean changesRow = operation.equals("u") || operation.equals("d");
    if (changesRow
        && event.before().isEmpty()
        && (!writer.keyed() || (operation.equals("d") && event.key().isEmpty()))) {
      throw new IllegalArgumentException(
          "The record has neither a key nor the old row. Have the connector send one; for Postgres, REPLICA IDENTITY FULL does");
    }
    if (operation.equals("d")) {
      writer.delete(old(event, types), occasion);
      return;
    }
    if (event.after().isEmpty()) {
      throw new IllegalArgumentException("The record has no row under 'after'");
    }
    List<@Nullable String> after = cells(event.after(), event.key(), types);
    // Debezium sends a change of its own key as two records, but knows nothing of a 'mutation_key'.
    boolean namesOldRow =
        changesRow
            && !event.before().isEmpty()
            && writer.keyOf(writer.fields()).stream().allMatch(event.before()::hasNonNull);
    Optional<List<@Nullable String>> left =
        namesOldRow
            ? Optional.of(old(event, types)).filter(old -> writer.moves(old, after))
            : Optional.empty();
    List<@Nullable String> whole = lacksValues(event) ? complete(event, after, types) : after;
    left.ifPresent(old -> writer.delete(old, occasion));
    writer.put(whole, occasion);
    priorValues.ifPresent(values -> values.note(writer.keyOf(whole), whole));
  }

  /** The record is kept only if no field of it is to be excluded. */
  void reject(String reason, byte @Nullable [] record, Occasion occasion) {
    writer.reject(
        RejectCode.MALFORMED,
        reason,
        record == null || !dataset.exclude().isEmpty() ? "" : new String(record, UTF_8),
        occasion);
  }

  private List<@Nullable String> complete(
      ChangeEvent event, List<@Nullable String> after, Map<String, FieldType> types) {
    List<@Nullable String> key =
        writer.keyOf(
            event.formerKey().isEmpty()
                ? after
                : cells(event.formerKey(), event.formerKey(), types));
    // A record from before a column was added lacks it, and so does every earlier row.
List<@Nullable String> wanted = new ArrayList<>(after);
List<Integer> missing = IntStream.range(0, after.size()).filter(i -> !event.after().has(writer.fields().get(i))).boxed().toList();
missing.forEach(i -> wanted.set(i, null));
List<@Nullable String> whole = (wanted.contains(Change.UNCHANGED)
            ? priorValues
                .filter(values -> writer.keyed())
                .flatMap(values -> values.complete(key, wanted))
            : Optional.of(wanted))
.orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The record leaves out a large value, and Sluice has no earlier row to take it from. Have the connector take a snapshot of the table"));
missing.forEach(i -> whole.set(i, after.get(i)));
return whole;
  }

  /** Beside its key, an old row may hold made-up values, which are then not read. */
  private List<@Nullable String> old(ChangeEvent event, Map<String, FieldType> types) {
    ObjectNode row = event.before().deepCopy();
    if (writer.keyed()) {
      row.retain(writer.keyOf(writer.fields()));
    }
    return cells(row, event.key(), types);
  }

  private List<@Nullable String> cells(JsonNode row, JsonNode key, Map<String, FieldType> types) {
    List<@Nullable String> cells = new ArrayList<>();
    for (Column column : dataset.columns()) {
      String field = column.from().get(0);
      JsonNode value = row.hasNonNull(field) || !key.has(field) ? row.path(field) : key.path(field);
      if (value.isMissingNode() || isStandIn(value)) {
        cells.add(Change.UNCHANGED);
      } else {
        cells.add(value.isNull() ? null : spell(value, column, requireNonNull(types.get(field))));
      }
    }
    return cells;
  }

  private static String spell(JsonNode value, Column column, FieldType type) {
    try {
      String text = type.spell(value, column.type());
      if (text.equals(Change.UNCHANGED)) {
        throw new BadValueException("Postgres cannot store the NUL character");
      }
      return text;
    } catch (BadValueException
        | IllegalArgumentException
        | ArithmeticException
        | DateTimeException e) {
      throw new IllegalArgumentException(
          "Cannot read %s as %s for the column %s: %s"
              .formatted(
                  Excerpt.of(value.toString()), column.type(), column.name(), e.getMessage()),
          e);
    }
  }

  /** Debezium fits its stand-in to the field's type. */
  private static boolean isStandIn(JsonNode value) {
    if (value.isArray()) {
      return value.size() == 1
          ? isStandIn(value.path(0))
          : value.size() == UNAVAILABLE.length() && value.toString().equals(AS_NUMBERS);
    }
    return value.isObject()
        ? value.has(UNAVAILABLE)
        : value.isTextual() && SCALAR_STAND_INS.contains(value.asText());
  }
}
