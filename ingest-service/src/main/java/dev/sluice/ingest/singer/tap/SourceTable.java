package dev.sluice.ingest.singer.tap;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.ingest.singer.protocol.SingerJson;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table or view in the source, with the columns that the user may read. */
record SourceTable(
    String database,
    String schema,
    String name,
    boolean view,
    long rowEstimate,
    List<SourceColumn> columns) {
  private static final String COLUMNS =
      """
      SELECT current_database(), nspname, relname, relkind IN ('v', 'm'), greatest(reltuples, 0)::bigint,
             attname, format_type(atttypid, NULL),
             CASE WHEN element.typtype = 'e' THEN 'anyenum' ELSE element.typname END,
             greatest(atttypmod, declared.typtypmod), base.typcategory = 'A',
             EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p' AND attnum = ANY (conkey))
      FROM pg_class c
      JOIN pg_namespace n ON n.oid = relnamespace
      JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
      JOIN pg_type declared ON declared.oid = atttypid
      JOIN pg_type base ON base.oid = coalesce(nullif(declared.typbasetype, 0), declared.oid)
      JOIN pg_type element ON element.oid = CASE base.typcategory WHEN 'A' THEN base.typelem ELSE base.oid END
      WHERE relkind IN ('r', 'p', 'v', 'm') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
        AND has_column_privilege(c.oid, attnum, 'SELECT')
      ORDER BY nspname, relname, attnum""";

  static List<SourceTable> all(Session session) {
    Map<List<String>, SourceTable> tables = new LinkedHashMap<>();
    session.query(
        COLUMNS,
        row -> {
          SourceTable table =
              new SourceTable(
                  row.getString(1),
                  row.getString(2),
                  row.getString(3),
                  row.getBoolean(4),
                  row.getLong(5),
                  new ArrayList<>());
          return tables
              .computeIfAbsent(List.of(table.schema, table.name), absent -> table)
              .columns
              .add(
                  new SourceColumn(
                      row.getString(6),
                      row.getString(7),
                      row.getString(8),
                      row.getInt(9),
                      row.getBoolean(10),
                      row.getBoolean(11)));
        });
    return List.copyOf(tables.values());
  }

  String quoted() {
    return Names.quote(schema) + "." + Names.quote(name);
  }

  /** Returns its entry in a catalog. */
  ObjectNode entry() {
    ObjectNode entry = SingerJson.object().put("table_name", name).put("stream", name);
    ArrayNode metadata = entry.putArray("metadata");
    ObjectNode own = describe(metadata);
    ArrayNode key = own.putArray("table-key-properties");
    own.put("schema-name", schema)
        .put("database-name", database)
        .put("row-count", rowEstimate)
        .put("is-view", view);
    entry.put("tap_stream_id", database + "-" + schema + "-" + name);
    ObjectNode jsonSchema = entry.putObject("schema").put("type", "object");
    ObjectNode properties = jsonSchema.putObject("properties");
    for (SourceColumn column : columns) {
      boolean supported = column.encoding().isPresent();
      if (column.key()) {
        key.add(column.name());
      }
      properties.set(column.name(), column.schema());
      describe(metadata, "properties", column.name())
          .put("sql-datatype", column.sqlType())
          .put("inclusion", !supported ? "unsupported" : column.key() ? "automatic" : "available")
          .put("selected-by-default", supported);
    }
    defineArrays(jsonSchema.putObject("definitions"));
    return entry;
  }

  private static ObjectNode describe(ArrayNode metadata, String... breadcrumb) {
    ObjectNode item = metadata.addObject();
    ArrayNode path = item.putArray("breadcrumb");
    List.of(breadcrumb).forEach(path::add);
    return item.putObject("metadata");
  }

  private static void defineArrays(ObjectNode definitions) {
    for (Encoding encoding : Encoding.values()) {
      ObjectNode definition = definitions.putObject(encoding.arrayDefinition);
      definition.putArray("type").add("null").add(encoding.jsonType).add("array");
      if (encoding == Encoding.MOMENT) {
        definition.put("format", "date-time");
      }
      definition.putObject("items").put("$ref", "#/definitions/" + encoding.arrayDefinition);
    }
  }
}
