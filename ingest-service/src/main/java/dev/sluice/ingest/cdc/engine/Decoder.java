package dev.sluice.ingest.cdc.engine;

import dev.sluice.ingest.cdc.engine.Change.Shape;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.relational.RelationalChangeRecordEmitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Turns a connector's records, in which every column is text, into changes. */
final class Decoder {
  private record Known(Schema schema, Shape shape) {}

  private final Map<List<String>, Known> shapes = new HashMap<>();

  /** The row whose key is being changed. Debezium deletes it, and creates it in the next record. */
  private @Nullable List<@Nullable String> moving;

  void decode(RecordChangeEvent<SourceRecord> event, List<Change> changes) {
    SourceRecord record = event.record();
    Struct value = (Struct) record.value();
    if (value.schema().field("op") == null) {
      boolean begins = value.getString("status").equals("BEGIN");
      changes.add(begins ? new Change.Begin(value.getString("id")) : new Change.Commit(event));
      return;
    }
    String operation = value.getString("op");
    if (operation.equals("m")) {
      changes.add(new Change.Mark());
      return;
    }
    Struct source = value.getStruct("source");
    long time = source.getInt64("ts_us");
    if (operation.equals("t")) {
      changes.add(new Change.Truncate(source.getString("schema"), source.getString("table"), time));
      return;
    }
    List<@Nullable String> before = moving == null ? values(value.getStruct("before")) : moving;
    if (record.headers().lastWithName(RelationalChangeRecordEmitter.PK_UPDATE_NEWKEY_FIELD)
        != null) {
      moving = before;
    } else {
      moving = null;
      changes.add(
          new Change.Row(
              shape(source, value.schema().field("after").schema()), operation.equals("c") && before == null,
              time,
              before,
              values(value.getStruct("after"))));
    }
  }

  @SuppressWarnings("ReferenceEquality") // A column's type can change while its schema stays text.
  private Shape shape(Struct source, Schema row) {
    List<String> table = List.of(source.getString("schema"), source.getString("table"));
    Known known = shapes.get(table);
    if (known == null || known.schema != row) {
      List<String> columns = row.fields().stream().map(Field::name).toList();
      known = new Known(row, new Shape(table.get(0), table.get(1), columns));
      shapes.put(table, known);
    }
    return known.shape;
  }

  private static @Nullable List<@Nullable String> values(@Nullable Struct row) {
    if (row == null) {
      return null;
    }
    List<Field> fields = row.schema().fields();
    List<@Nullable String> values = new ArrayList<>(fields.size());
    for (Field field : fields) {
      values.add((String) row.get(field));
    }
    return values;
  }
}
