package dev.sluice.ingest.cdc.topics;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.schemas.project.Micros;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * One of Debezium's envelopes. Rows and keys are JSON objects, which are empty where it has none.
 *
 * @param operation {@code c}, {@code r}, {@code u}, {@code d} or {@code t}
 * @param formerKey of a row that is created because its key has changed
 * @param schemas of the fields, by name; empty if the record embeds none
 */
record ChangeEvent(
    String table,
    String operation,
    long time,
    JsonNode key,
    JsonNode formerKey,
    JsonNode before,
    JsonNode after,
    Map<String, JsonNode> schemas,
    boolean timeIsDuration) {

  private static final Set<String> OPERATIONS = Set.of("c", "r", "u", "d", "t");
  private static final String DOCUMENT = "document";
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  /**
   * Returns nothing for a record that says nothing about rows, such as a tombstone or a heartbeat.
   *
   * @throws IllegalArgumentException if it is not one of Debezium's
   */
  static Optional<ChangeEvent> read(ConsumerRecord<byte[], byte[]> record) {
    JsonNode value = parse(record.value());
    JsonNode payload = payload(value);
    if (record.value() == null || payload.isNull() || isAboutNoRow(payload)) {
      return Optional.empty();
    }
    String operation = payload.path("op").asText();
    if (!OPERATIONS.contains(operation)) {
      throw new IllegalArgumentException(
          "The record is no change event of Debezium's in JSON, with 'op', 'before' and 'after'");
    }
    JsonNode source = payload.path("source");
    JsonNode key = parse(record.key());
    Map<String, JsonNode> schemas = new LinkedHashMap<>();
    boolean documents = source.has("collection");
    if (documents) {
      schemas.put(DOCUMENT, JSON.createObjectNode().put("name", "Json"));
    } else {
      addFields(
          fieldsOf(value.path("schema")).getOrDefault("after", MissingNode.getInstance()), schemas);
    }
    addFields(key.path("schema"), schemas);
    Header formerKey = record.headers().lastHeader("__debezium.oldkey");
    return Optional.of(
        new ChangeEvent(
            source
                .path(documents ? "collection" : "table")
                .asText(record.topic().replaceFirst(".*\\.", "")),
            operation,
            time(payload, record),
            row(payload(key)),
            row(payload(parse(formerKey == null ? null : formerKey.value()))),
            documents ? document(payload.path("before")) : row(payload.path("before")),
            documents ? document(payload.path("after")) : row(payload.path("after")),
            schemas,
            Set.of("mysql", "mariadb").contains(source.path("connector").asText())));
  }

  /** Returns the type of each field that has a schema or a value. */
  Map<String, FieldType> types() {
    Map<String, FieldType> types = new LinkedHashMap<>();
    schemas.forEach((name, schema) -> types.put(name, FieldType.of(schema, timeIsDuration)));
    Stream.of(after, key, before)
        .flatMap(row -> row.properties().stream())
        .filter(field -> !field.getValue().isNull())
        .forEach(
            field ->
                types.computeIfAbsent(field.getKey(), name -> FieldType.like(field.getValue())));
    return types;
  }

  List<String> keyFields() {
    return key.properties().stream().map(Map.Entry::getKey).toList();
  }

  private static boolean isAboutNoRow(JsonNode payload) {
    boolean heartbeat = payload.size() == 1 && payload.has("ts_ms");
    boolean transaction = payload.has("status") && payload.has("event_count");
    boolean schemaChange =
        payload.has("source") && (payload.has("ddl") || payload.has("tableChanges"));
    return payload.has("op")
        ? payload.path("op").asText().equals("m")
        : heartbeat || transaction || schemaChange;
  }

  /** Goes by the source's commit if the record has that, and never by more than a day ahead. */
  private static long time(JsonNode payload, ConsumerRecord<byte[], byte[]> record) {
    JsonNode source = payload.path("source");
    long latest = Micros.of(Instant.now().plus(Duration.ofDays(1)));
    return LongStream.of(
            source.path("ts_us").asLong(),
            TimeUnit.MILLISECONDS.toMicros(source.path("ts_ms").asLong()),
            TimeUnit.MILLISECONDS.toMicros(payload.path("ts_ms").asLong()),
            TimeUnit.MILLISECONDS.toMicros(record.timestamp()))
        .filter(time -> time > 0 && time < latest)
        .findFirst()
        .orElseGet(() -> Micros.of(Instant.now()));
  }

  private static void addFields(JsonNode struct, Map<String, JsonNode> schemas) {
    fieldsOf(struct).forEach(schemas::putIfAbsent);
  }

  private static Map<String, JsonNode> fieldsOf(JsonNode struct) {
    Map<String, JsonNode> fields = new LinkedHashMap<>();
    struct.path("fields").forEach(field -> fields.put(field.path("field").asText(), field));
    return fields;
  }

  /** MongoDB's connector sends a whole document as text. */
  private static JsonNode document(JsonNode text) {
    ObjectNode row = JSON.createObjectNode();
    return text.isTextual() ? row.set(DOCUMENT, text) : row;
  }

  private static JsonNode row(JsonNode node) {
    return node.isObject() ? node : JSON.createObjectNode();
  }

  private static JsonNode payload(JsonNode node) {
    return node.size() == 2 && node.has("schema") && node.has("payload")
        ? node.path("payload")
        : node;
  }

  private static JsonNode parse(byte @Nullable [] json) {
    try {
      return json == null ? MissingNode.getInstance() : JSON.readTree(json);
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }
}
