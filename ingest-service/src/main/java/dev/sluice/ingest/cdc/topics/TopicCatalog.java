package dev.sluice.ingest.cdc.topics;

import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Discovery;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the records of a source's topics have told about their tables. Fields are only ever added.
 */
final class TopicCatalog {
  private static final ColumnType BIGINT = ColumnType.of(ColumnType.Kind.BIGINT);
  private static final ColumnType NUMERIC = ColumnType.of(ColumnType.Kind.NUMERIC);

  private final String source;
  private final Map<String, Discovery> tables = new LinkedHashMap<>();

  TopicCatalog(String source, List<Discovery> known) {
    this.source = source;
    known.stream()
        .filter(table -> table.source().equals(source))
        .forEach(table -> tables.put(table.origin(), table));
  }

  /** A topic usually holds one table, and is named after it. */
  static String origin(String topic, ChangeEvent event) {
    return topic.endsWith("." + event.table()) ? topic : topic + " " + event.table();
  }

  List<Discovery> tables() {
    return List.copyOf(tables.values());
  }

  /** Takes in an event, and tells whether its table has to be declared anew. */
  boolean learn(String origin, ChangeEvent event, Map<String, FieldType> types) {
    Discovery known = tables.get(origin);
    if (event.operation().equals("t") || types.isEmpty()) {
      return false;
    }
    Map<String, ColumnType> fields = new LinkedHashMap<>();
    Stream.ofNullable(known)
        .flatMap(table -> table.fields().stream())
        .forEach(field -> fields.put(field.name(), field.type()));
    // Without a schema, one odd value is a bad row, and no reason to change a column.
    types.forEach(
        (name, type) ->
            fields.merge(
                name,
                type.type(),
                (old, next) ->
                    event.schemas().containsKey(name)
                            || (old.equals(BIGINT) && next.equals(NUMERIC))
                        ? next
                        : old));
    List<String> key =
        known != null
                && (event.key().isEmpty()
                    || !event.schemas().keySet().containsAll(event.keyFields()))
            ? known.key()
            : event.keyFields();
    if (!fields.keySet().containsAll(key)) {
      return false;
    }
    Discovery next =
        new Discovery(
                source,
                origin,
                event.table(),
                fields.entrySet().stream()
                    .map(field -> new Discovery.Field(field.getKey(), field.getValue()))
                    .toList(),
                key)
            .after(Stream.ofNullable(known).toList());
    tables.put(origin, next);
    return !next.equals(known);
  }
}
