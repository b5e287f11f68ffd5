package dev.sluice.ingest.singer.tap;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.ingest.singer.protocol.SingerJson;
import dev.sluice.schemas.row.type.Excerpt;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A stream that is to be synced, checked against the source.
 *
 * @param stream its name in messages
 * @param columns those that are sent, in the order of their names
 * @param withPosition whether a change tells where it is in the log
 */
record Selection(
    CatalogEntry entry,
    String stream,
    SourceTable table,
    Method method,
    Optional<String> replicationKey,
    List<SourceColumn> columns, boolean withPosition) {
  /** The values of {@code replication-method}. */
  enum Method {
    FULL_TABLE,
    INCREMENTAL,
    LOG_BASED
  }

  static Selection of(
      CatalogEntry entry, List<SourceTable> tables, String defaultMethod, boolean qualified, boolean positions) {
    String schema = entry.settings().path("schema-name").asText();
    String name = entry.json().path("table_name").asText();
    SourceTable table =
        tables.stream()
            .filter(found -> found.schema().equals(schema) && found.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    entry.refuse(
                        "there is no table %s.%s that the user may read; run --discover again"
                            .formatted(schema, name)));
    String given = entry.settings().path("replication-method").asText(defaultMethod);
    Method method =
        Arrays.stream(Method.values())
            .filter(known -> known.name().equals(given))
            .findFirst()
            .orElseThrow(
                () ->
                    entry.refuse(
                        "set its 'replication-method', or the config's 'default_replication_method', to one of "
                            + List.of(Method.values())));
    if (method == Method.LOG_BASED && table.view()) {
      throw entry.refuse("a view has no log; choose another 'replication-method'");
    }
    Optional<String> replicationKey =
        method == Method.INCREMENTAL
            ? Optional.of(entry.settings().path("replication-key").asText())
            : Optional.empty();
    List<String> needed = Stream.concat(entry.key().stream(), replicationKey.stream()).toList();
    List<SourceColumn> columns =
        table.columns().stream()
            .filter(column -> column.encoding().isPresent())
            .filter(column -> needed.contains(column.name()) || entry.selects(column.name()))
            .sorted(Comparator.comparing(SourceColumn::name))
            .toList();
    for (String column : needed) {
      if (columns.stream().map(SourceColumn::name).noneMatch(column::equals)) {
        throw entry.refuse(
            "its key or 'replication-key' names %s, which is no column of a supported type"
                .formatted(Excerpt.of(column)));
      }
    }
    if (columns.isEmpty()) {
      throw entry.refuse("none of its columns is selected");
    }
    return new Selection(
        entry,
        (qualified ? schema + "_" : "") + entry.json().path("stream").asText(name),
        table,
        method,
        replicationKey, columns, positions && method == Method.LOG_BASED);
  }

  String id() {
    return entry.id();
  }

  ObjectNode schemaMessage() {
    ObjectNode message = SingerJson.object().put("type", "SCHEMA").put("stream", stream);
    ObjectNode schema = entry.json().get("schema").deepCopy();
    if (method == Method.LOG_BASED) {
      schema
          .withObjectProperty("properties")
          .putObject("_sdc_deleted_at")
          .put("format", "date-time")
          .putArray("type")
          .add("null")
          .add("string");
    }
    if (withPosition) {
schema.withObjectProperty("properties").putObject("_sdc_lsn").putArray("type").add("null").add("string");
}
message.set("schema", schema);
    entry.key().forEach(message.putArray("key_properties")::add);
    ArrayNode bookmarks = message.putArray("bookmark_properties");
    replicationKey.ifPresent(bookmarks::add);
    return message;
  }
}
