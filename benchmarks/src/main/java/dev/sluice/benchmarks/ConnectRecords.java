package dev.sluice.benchmarks;

import io.debezium.time.Date;
import io.debezium.time.ZonedTimestamp;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Rows as Kafka Connect hands them to a sink, already read and decoded. */
final class ConnectRecords {
  static final String TOPIC = "sunk";

  private static final Schema KEY = SchemaBuilder.struct().field("id", Schema.INT64_SCHEMA).build();
  private static final Schema VALUE =
      SchemaBuilder.struct()
          .field("id", Schema.INT64_SCHEMA)
          .field("account_id", Schema.INT32_SCHEMA)
          .field("name", Schema.STRING_SCHEMA)
          .field("email", Schema.STRING_SCHEMA)
          .field("city", Schema.STRING_SCHEMA)
          .field("status", Schema.STRING_SCHEMA)
          .field("amount", Decimal.schema(2))
          .field("quantity", Schema.INT32_SCHEMA)
          .field("score", Schema.FLOAT64_SCHEMA)
          .field("active", Schema.BOOLEAN_SCHEMA)
          .field("born", Date.schema())
          .field("updated_at", ZonedTimestamp.schema())
          .build();

  private final int partitions;
  private long offset;

  ConnectRecords(int partitions) {
    this.partitions = partitions;
  }

  SinkRecord upsert(Row row) {
    Struct value =
        new Struct(VALUE)
            .put("id", row.id())
            .put("account_id", row.accountId())
            .put("name", row.name())
            .put("email", row.email())
            .put("city", row.city())
            .put("status", row.status())
            .put("amount", row.amount())
            .put("quantity", row.quantity())
            .put("score", row.score().doubleValue())
            .put("active", row.active())
            .put("born", Math.toIntExact(row.born().toEpochDay()))
            .put("updated_at", row.updatedAt().toString());
    return record(row, VALUE, value);
  }

  SinkRecord tombstone(Row row) {
    return record(row, null, null);
  }

  private SinkRecord record(Row row, @Nullable Schema schema, @Nullable Struct value) {
    Struct key = new Struct(KEY).put("id", row.id());
    return new SinkRecord(
        TOPIC, Math.floorMod(row.id(), partitions), KEY, key, schema, value, offset++);
  }
}
