package dev.sluice.builder.write;

import dev.sluice.builder.history.Change;
import dev.sluice.builder.period.Facts;
import dev.sluice.schemas.batch.Counts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Holds rows back until they have partitions, and leaves out those that have already expired. */
final class PartitionedWriter implements RowWriter {
  private static final int HELD_BYTES = 2 << 20;

  private final Facts facts;
  private final RowWriter rows;
  private final List<Change> held = new ArrayList<>();
  private LongStream.Builder values = LongStream.builder();
  private int heldBytes;
  private long expired;

  private PartitionedWriter(Facts facts, RowWriter rows) {
    this.facts = facts;
    this.rows = rows;
  }

  /** Returns the writer as it is, unless its table is partitioned. */
  static RowWriter around(RowWriter rows, Target target) {
    return Facts.of(target.session, target.definition, Instant.now())
        .<RowWriter>map(facts -> new PartitionedWriter(facts, rows))
        .orElse(rows);
  }

  @Override
  public void write(Change change) {
    long value = facts.value(change.row());
    if (!facts.keeps(value)) {
      expired++;
      return;
    }
    held.add(change);
    values.add(value);
    heldBytes += change.row().length;
    if (heldBytes >= HELD_BYTES) {
      release();
    }
  }

  @Override
  public Counts finish(Counts counts) {
    release();
    return rows.finish(counts.filtering(expired));
  }

  private void release() {
    facts.makeRoom(values.build());
    held.forEach(rows::write);
    held.clear();
    values = LongStream.builder();
    heldBytes = 0;
  }
}
