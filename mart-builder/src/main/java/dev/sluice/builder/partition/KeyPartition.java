package dev.sluice.builder.partition;

import dev.sluice.builder.history.Change;
import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.HashRange;
import dev.sluice.builder.plan.MutationRecord;
import dev.sluice.builder.plan.MutationRecord.Apply;
import dev.sluice.builder.plan.MutationRecord.Check;
import dev.sluice.builder.plan.MutationRecord.Stage;
import dev.sluice.builder.plan.Outbox;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.builder.statistics.StepStatistics;
import dev.sluice.builder.store.Heads;
import dev.sluice.builder.store.SortedBytes;
import dev.sluice.builder.store.Staging;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.Cut;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Findings;
import dev.sluice.schemas.codec.Envelope;
import dev.sluice.schemas.project.Mode;
import java.util.Optional;

/** Handles the records of one partition of {@code mutations}. All its state is in its stores. */
public final class KeyPartition {
  /** A report of so many repeated keys in each step is enough to show what is wrong. */
  private static final int MAX_REPORTED_DUPLICATES = 100;

  private final Epoch epoch;
  private final int partition;
  private final Staging staging;
  private final SortedBytes history;
  private final Outbox outbox;

  public KeyPartition(
      Epoch epoch, int partition, SortedBytes staging, SortedBytes history, Outbox outbox) {
    this.epoch = epoch;
    this.partition = partition;
    this.staging = new Staging(staging);
    this.history = history;
    this.outbox = outbox;
  }

  public void accept(long offset, byte[] record) {
    Envelope<MutationRecord> envelope = Envelope.open(record, MutationRecord.class);
    if (envelope.header() instanceof Stage stage) {
      staging.add(stage.batch(), stage.sliceBits(), offset, envelope.body());
    } else if (envelope.header() instanceof Check check) {
      check(check.plan(), check.step());
    } else if (envelope.header() instanceof Apply apply) {
      apply(apply.plan(), apply.step());
    }
  }

  private void check(Plan plan, int step) {
    HashRange range = plan.steps().range(step);
    KeyedRows rows = new KeyedRows(plan.action());
    staging.read(plan, range, rows::addIfKeyed);
    Findings findings = new Inspection(plan, history).of(range, rows);
    outbox.send(
        Epoch.Topic.BATCHES,
        plan.track(),
        Envelope.seal(new BatchRecord.Checked(plan.batch(), findings)));
    if (step == plan.steps().count() - 1) {
      outbox.hurry(plan.batch());
    }
  }

  private void apply(Plan plan, int step) {
    HashRange range = plan.steps().range(step);
    ChangeStream changes =
        new ChangeStream(
            outbox,
            epoch.changes(plan.track(), partition).partition(),
            new StepStatistics(plan, partition, step));
    if (step == 0) {
      changes.open(plan);
    }
    if (!(plan.action() instanceof Action.Answer)) {
      carryOut(plan, range, changes);
    }
    staging.release(plan.batch(), range);
    boolean last = step == plan.steps().count() - 1;
    changes.endStep(last);
    if (last) {
      outbox.hurry(plan.batch());
    }
  }

  private void carryOut(Plan plan, HashRange range, ChangeStream changes) {
    KeyedRows rows = new KeyedRows(plan.action());
    Optional<Delivery> subject = plan.action().subject();
    boolean refused = plan.action() instanceof Action.Refuse;
    long truncatedAt =
        plan.action().cuts().stream()
            .filter(cut -> cut.spared().isEmpty())
            .mapToLong(Cut::line)
            .max()
            .orElse(0);
    staging.read(
        plan,
        range,
        row -> {
          if (row.kind() == StagedRow.Kind.REJECT) {
            changes.reject(row.cells());
          } else if (row.kind() == StagedRow.Kind.IDS) {
            changes.accept(new Change(Change.Kind.IDENTIFIED, 0, 0, 0, row.cells()));
          } else if ((row.kind() == StagedRow.Kind.FACT || row.kind() == StagedRow.Kind.RETRACTION)
              && !refused) {
            changes.fact(row, subject.orElseThrow(), row.line() < truncatedAt);
          } else {
            rows.addIfKeyed(row);
          }
        });
    if (plan.action() instanceof Action.Restore restore) {
      restore.formerGeneration().ifPresent(former -> new Heads(history, former).clear(range));
    }
    if (!plan.definition().keyed()) {
      return;
    }
    if (refused) {
      reportDuplicates(plan, rows, changes);
    } else if (plan.steps().scan()) {
      new Heads(history, plan.generation())
          .reviseAll(range, rows.inOrder(), reviser(plan, changes));
    } else {
      new Heads(history, plan.generation()).reviseSome(rows.inOrder(), reviser(plan, changes));
    }
  }

  private Heads.Reviser reviser(Plan plan, ChangeStream changes) {
    boolean log = plan.definition().source().isPresent();
    if (plan.action() instanceof Action.Restore restore) {
      return log ? LogRevision::restore : new Restoration(plan, restore, history);
    }
    return log
        ? new LogRevision(plan.definition(), plan.action().cuts(), changes)
        : new KeyRevision(plan, history, changes);
  }

  private static void reportDuplicates(Plan plan, KeyedRows rows, ChangeStream changes) {
    if (plan.definition().mode() == Mode.REPLACE) {
      Duplicates duplicates = new Duplicates(plan.definition());
      duplicates.forEach(
          rows.inOrder(),
          (first, repeat) -> {
            if (changes.tally().counts().rejected() < MAX_REPORTED_DUPLICATES) {
              changes.duplicate(duplicates.reject(first.line(), repeat));
            } else {
              changes.tally().rejected();
            }
          });
    }
  }
}
