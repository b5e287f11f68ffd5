package dev.sluice.cli.singer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.catalog.Names;
import dev.sluice.ingest.singer.protocol.SingerJson;
import dev.sluice.ingest.singer.table.Flavor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What a file of Singer messages says, read as plain trees, to check tables against. */
final class SentRecords {
  private final Map<String, JsonNode> schemas = new LinkedHashMap<>();
  private final Map<List<Object>, JsonNode> records = new LinkedHashMap<>();
  private Optional<JsonNode> lastState = Optional.empty();

  SentRecords(Path file) throws IOException {
    Map<String, Long> active = new HashMap<>();
    for (String line : Files.readAllLines(file)) {
      JsonNode message = SingerJson.tree(line.replaceAll("(?<!\\\\)\\\\u0000", "\uFFFD"));
      String stream = message.path("stream").asText();
      switch (message.path("type").asText()) {
        case "SCHEMA" -> schemas.put(stream, message);
        case "ACTIVATE_VERSION" -> active.put(stream, message.get("version").asLong());
        case "RECORD" -> {
          List<JsonNode> key =
              schemas
                  .get(stream)
                  .path("key_properties")
                  .valueStream()
                  .map(field -> message.get("record").get(field.asText()))
                  .toList();
          if (message.path("version").asLong() >= active.getOrDefault(stream, 0L)) {
            records.put(List.of(stream, key.isEmpty() ? records.size() : key), message);
          }
        }
        default ->
            lastState =
                Optional.ofNullable(message.get("value"))
                    .filter(state -> !state.isEmpty())
                    .or(() -> lastState);
      }
    }
  }

  List<String> streams() {
    return List.copyOf(schemas.keySet());
  }

  Optional<JsonNode> lastState() {
    return lastState;
  }

  /** Fails unless each key's last record is a row, with the value of each field of its schema. */
  void requireIn(TargetSchema target, Flavor flavor) {
    for (String stream : streams()) {
      List<JsonNode> rows =
          target
              .rows("SELECT to_jsonb(t.*) FROM " + Names.quote(flavor.table(stream)) + " t")
              .stream()
              .map(SingerJson::tree)
              .toList();
      JsonNode schema = schemas.get(stream).get("schema");
      for (JsonNode message : records.values()) {
        if (message.get("stream").asText().equals(stream)) {
          assertThat(
                  rows.stream()
                      .anyMatch(row -> holds(row, "", schema, message.get("record"), flavor)))
              .as("a row for %.900s", message)
              .isTrue();
        }
      }
    }
  }

  private static boolean holds(
      JsonNode row, String prefix, JsonNode schema, JsonNode object, Flavor flavor) {
    return schema
        .path("properties")
        .propertyStream()
        .allMatch(
            property -> {
              String column =
                  prefix
                      + (flavor == Flavor.DATAMILL
                          ? flavor.table(property.getKey())
                          : property.getKey());
              JsonNode sent = object.path(property.getKey());
              return (!row.has(column) && property.getValue().has("properties"))
                  ? holds(row, column + "__", property.getValue(), sent, flavor)
                  : same(sent, row.path(column), property.getValue());
            });
  }

  private static boolean same(JsonNode sent, JsonNode stored, JsonNode schema) {
    if (sent.isMissingNode() || sent.isNull()) {
      return stored.isMissingNode() || stored.isNull();
    }
    if (schema.has("contentEncoding") && stored.asText().startsWith("\\x")) {
      String digits = sent.asText().replace("0x", "").toLowerCase(Locale.ROOT);
      return stored.asText().equals("\\x" + "0".repeat(digits.length() % 2) + digits);
    }
    if (sent.isTextual() && stored.isTextual() && schema.toString().contains("date-time")) {
      return instant(sent).equals(instant(stored));
    }
    return stored.isTextual()
        ? stored.asText().equals(sent.asText())
        : sent.equals(
            (one, other) ->
                one.isNumber() && other.isNumber()
                    ? one.decimalValue().compareTo(other.decimalValue())
                    : one.equals(other) ? 0 : 1,
            stored);
  }

  private static Instant instant(JsonNode time) {
    return OffsetDateTime.parse(
            time.asText().matches(".*(Z|[-+]\\d\\d:\\d\\d)") ? time.asText() : time.asText() + "Z")
        .toInstant();
  }
}
