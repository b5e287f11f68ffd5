package dev.sluice.builder.write;

import dev.sluice.builder.history.Change;
import dev.sluice.schemas.batch.Counts;

/** Carries a batch's changes into a dataset's tables. */
sealed interface RowWriter permits KeyedWriter, KeylessWriter, PartitionedWriter, RetractingWriter {
  void write(Change change);

  /** Completes the tables, and returns the key partitions' counts with what only Postgres knows. */
  Counts finish(Counts counts);
}
