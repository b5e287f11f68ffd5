package dev.sluice.benchmarks;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's embedded engine, whose records are counted and dropped. */
record BareEngine(CdcSource source, String table, PeerProcess process) implements Follower {
  /** Prints the count of records and the sum of their keys after each batch. */
  public static void main(String[] arguments) throws IOException {
    Properties settings = new Properties();
    try (Reader in = Files.newBufferedReader(Path.of(arguments[0]))) {
      settings.load(in);
    }
    LongSummaryStatistics keys = new LongSummaryStatistics();
    DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
        .using(settings)
        .notifying(
            (events, offsets) -> {
              for (RecordChangeEvent<SourceRecord> event : events) {
                keys.accept(((Struct) event.record().key()).getInt64("id"));
              }
              offsets.markBatchFinished();
              System.out.print("[" + keys.getCount() + "] " + keys.getSum() + "\n");
            })
        .build()
        .run();
  }

  @Override
  public void start() throws IOException {
    Map<String, String> settings = new HashMap<>(source.connector(table));
    settings.put("offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore");
    process.start(
        BareEngine.class.getName(), List.of(PeerProcess.SOURCE_CONNECTOR.resolve("*")), List.of(settings));
  }

  @Override
  public boolean hasReached(CdcSource.Goal goal) throws IOException {
    return process.output().contains("[" + goal.changes() + "]");
  }

  @Override
  public void check(CdcSource.Goal goal) throws IOException {
    if (!process.output().endsWith("[" + goal.changes() + "] " + goal.keySum() + "\n")) {
      throw new IllegalStateException("The engine read other rows than the source has");
    }
  }

  @Override
  public void close() {
    process.close();
  }
}
