package dev.sluice.ingest.singer.tap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.ingest.singer.protocol.SingerJson;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.List;

/** One stream of the catalog that the user has edited. */
record CatalogEntry(JsonNode json) {
  String id() {
    return json.path("tap_stream_id").asText();
  }

  /** Returns the stream's own metadata. */
  JsonNode settings() {
    return metadata(List.of());
  }

  boolean selected() {
    return settings().path("selected").asBoolean(json.path("schema").path("selected").asBoolean());
  }

  boolean selects(String column) {
    JsonNode metadata = metadata(List.of("properties", column));
    return json.path("schema").path("properties").has(column)
        && switch (metadata.path("inclusion").asText()) {
          case "automatic" -> true;
          case "unsupported" -> false;
          default ->
              metadata
                  .path("selected")
                  .asBoolean(metadata.path("selected-by-default").asBoolean(true));
        };
  }

  List<String> key() {
    String setting =
        settings().path("is-view").asBoolean() ? "view-key-properties" : "table-key-properties";
    return settings().path(setting).valueStream().map(JsonNode::asText).toList();
  }

  ConfigurationException refuse(String reason) {
    return new ConfigurationException("Cannot sync " + id() + ": " + reason);
  }

  private JsonNode metadata(List<String> breadcrumb) {
    return json.path("metadata")
        .valueStream()
        .filter(
            item ->
                item.path("breadcrumb")
                    .valueStream()
                    .map(JsonNode::asText)
                    .toList()
                    .equals(breadcrumb))
        .map(item -> item.path("metadata"))
        .findFirst()
        .orElseGet(SingerJson::object);
  }
}
