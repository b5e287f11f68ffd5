package dev.sluice.ingest.cdc.engine;

import io.debezium.engine.RecordChangeEvent;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** What a database's log says. Transactions come whole, in the order of their commits. */
public sealed interface Change {
  /** Stands for a large value that an update left alone, and that the log does not repeat. */
  String UNCHANGED = "\0";

  /** A table with the columns that it had at the time. One object stands for one such state. */
  record Shape(String schema, String table, List<String> columns) {}

  /** Starts a transaction, which the connector names in its own way. */
  record Begin(String id) implements Change {}

  /**
   * An insert, update or delete. Values are text as the database prints it, in the order of the
   * shape's columns.
   *
   * @param inserts whether the row is new, and no update of another
   * @param time of the commit, in microseconds
   * @param before the old row or just its key. An insert has none, nor may an update that keeps its
   *     key
   * @param after the new row, which a delete lacks
   */
  record Row(
      Shape shape, boolean inserts,
      long time,
      @Nullable List<@Nullable String> before,
      @Nullable List<@Nullable String> after)
      implements Change {}

  record Truncate(String schema, String table, long time) implements Change {}

  /** A message that a client wrote to the log. */
  record Mark() implements Change {}

  /** Ends a transaction. The record's offset is where the log goes on. */
  record Commit(RecordChangeEvent<SourceRecord> event) implements Change {}
}
