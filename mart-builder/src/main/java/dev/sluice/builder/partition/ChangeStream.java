package dev.sluice.builder.partition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.builder.history.Change;
import dev.sluice.builder.history.Tally;
import dev.sluice.builder.plan.ChangeRecord;
import dev.sluice.builder.plan.Outbox;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.builder.statistics.StepStatistics;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.codec.Envelope;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.row.Reject;
import java.util.function.Consumer;

/** Packs the changes of one step into records of the {@code changes} topic. */
final class ChangeStream implements Consumer<Change> {
  private final Outbox outbox;
  private final int partition;
  private final StepStatistics statistics;
  private final ByteWriter pending = new ByteWriter(4096);
  private final Tally tally = new Tally();

  ChangeStream(Outbox outbox, int partition, StepStatistics statistics) {
    this.statistics = statistics;
    this.outbox = outbox;
    this.partition = partition;
  }

  Tally tally() {
    return tally;
  }

  void open(Plan plan) {
    outbox.send(Epoch.Topic.CHANGES, partition, Envelope.seal(new ChangeRecord.Open(plan)));
  }

  @Override
  public void accept(Change change) {
    change.write(pending);
    if (pending.size() >= BatchRecord.TARGET_BYTES) {
      flush(Counts.NONE, false);
    }
  }

  /** Passes on a row of a dataset with no key, or its deletion, unless a later cut undoes that. */
  void fact(StagedRow row, Delivery delivery, boolean cut) {
    boolean adds = row.kind() == StagedRow.Kind.FACT;
    if (cut) {
      tally.unchanged();
    } else {
      long time = row.time() == Micros.NEVER ? delivery.time() : row.time();
      accept(
          new Change(
              adds ? Change.Kind.OPENED : Change.Kind.ENDED,
              time,
              Micros.NEVER,
              delivery.id(),
              row.cells()));
      if (adds) {
        measure(row);
        tally.inserted();
      }
    }
  }

  /** Counts a row that is not rejected in its delivery's statistics. */
  void measure(StagedRow row) {
    if (row.kind() != StagedRow.Kind.DELETE) {
      statistics.add(row.cells());
    }
  }

  /** Passes on a bad row that the sequencer has counted already. */
  void reject(byte[] json) {
    accept(new Change(Change.Kind.REJECTED, 0, 0, 0, json));
  }

  void duplicate(Reject reject) {
    reject(Json.write(reject).getBytes(UTF_8));
    tally.rejected();
  }

  void endStep(boolean last) {
    statistics.sendTo(this);
    flush(tally.counts(), last);
  }

  private void flush(Counts counts, boolean last) {
    outbox.send(
        Epoch.Topic.CHANGES,
        partition,
        Envelope.seal(new ChangeRecord.Changes(counts, last), pending));
    pending.truncate(0);
  }
}
