package dev.sluice.builder.sequence;

import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.MutationRecord;
import dev.sluice.builder.plan.Outbox;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.store.SortedBytes;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.Findings;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.batch.Span;
import dev.sluice.schemas.codec.Envelope;
import dev.sluice.schemas.project.Mode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntFunction;

/**
 * Handles the records of one partition of {@code batches}: a track, which carries the lanes of some
 * datasets. Batches arrive interleaved, and leave for the key partitions whole and in one order.
 */
public final class Sequencer {
  private final int track;
  private final int keyPartitions;
  private final SequencerState state;
  private final Outbox outbox;

  /** Saves resolving a batch's columns for each chunk; holds nothing that the state lacks. */
  private final Map<UUID, Intake> intakes = new HashMap<>();

  public Sequencer(int track, int keyPartitions, SortedBytes store, Outbox outbox) {
    this.track = track;
    this.keyPartitions = keyPartitions;
    this.state = new SequencerState(store);
    this.outbox = outbox;
  }

  /** Takes a record, with the time in milliseconds at which the broker received it. */
  public void accept(long timestamp, byte[] record) {
    Envelope<BatchRecord> envelope = Envelope.open(record, BatchRecord.class);
    BatchRecord header = envelope.header();
    UUID batch = header.batch();
    if (header instanceof BatchRecord.Begin begin) {
      state.put(begin);
      state.put(batch, Progress.begin(timestamp));
      return;
    }
    if (header instanceof BatchRecord.Commit commit) {
      commit(commit.span());
      return;
    }
    Progress progress = state.progress(batch).orElse(null);
    if (progress == null) {
      return; // The rest of a batch that was discarded.
    }
    if (header instanceof BatchRecord.Checked checked) {
      hear(checked);
    } else if (progress.trailer().isPresent()) {
      return; // A sender that is unsure of its end record aborts, but an end that arrived stands.
    } else if (header instanceof BatchRecord.Chunk chunk && chunk.index() == progress.chunks()) {
      state.put(batch, intake(batch).take(envelope.body(), progress, timestamp));
    } else if (header instanceof BatchRecord.Ids ids && ids.index() == progress.chunks()) {
      state.put(batch, intake(batch).takeIds(envelope.body(), progress, timestamp));
    } else if (header instanceof BatchRecord.End end && end.chunks() == progress.chunks()) {
      state.put(batch, progress.end(end.trailer(), timestamp));
      advance(lane(state.begin(batch)).enqueue(batch));
    } else {
      discard(
          batch,
          header instanceof BatchRecord.Abort ? "its sender took it back" : Decision.INCOMPLETE);
    }
  }

  /** Discards the open batches that have not been heard of since a time in milliseconds. */
  public void discardSilentSince(long timestamp) {
    state
        .underWay()
        .forEach(
            (batch, progress) -> {
              if (progress.trailer().isEmpty() && progress.heardAt() < timestamp) {
                discard(batch, "its sender fell silent");
              }
            });
  }

  private Intake intake(UUID batch) {
    return intakes.computeIfAbsent(
        batch, unused -> new Intake(state.begin(batch), keyPartitions, outbox));
  }

  private void commit(Span span) {
    List<Decision> parts =
        span.parts().stream()
            .map(Span.Part::batch)
            .filter(batch -> state.progress(batch).isPresent())
            .map(batch -> decision(lane(state.begin(batch)), batch))
            .toList();
    SpanDecision decision = new SpanDecision(span, parts, state.lastSpan(span.stream()));
    Optional<String> fault = decision.fault();
    if (fault.isPresent()) {
      parts.forEach(part -> discard(part.begin().batch(), fault.get()));
      return;
    }
    state.put(span);
    List<Plan> plans = decision.plans(track, keyPartitions);
    for (int i = 0; i < plans.size(); i++) {
      Plan plan = plans.get(i);
      Decision part = parts.get(i);
      state.put(plan.definition().dataset(), plan.action().subject().orElseThrow());
      state.put(part.lane().afterPart(plan, part.tableBytes() + part.progress().stagedBytes()));
      apply(plan);
    }
  }

  private void discard(UUID batch, String cause) {
    Decision decision = decision(lane(state.begin(batch)), batch);
    apply(plan(decision, new Action.Answer(Receipt.lost(cause))));
  }

  /** Decides a lane's waiting batches, until one has to be checked first. */
  private void advance(Lane from) {
    Lane lane = from;
    while (lane.check().isEmpty() && !lane.waiting().isEmpty()) {
      Decision decision = decision(lane, lane.waiting().get(0));
      Plan plan = plan(decision, decision.action());
      if (needsCheck(plan)) {
        broadcast(plan, step -> new MutationRecord.Check(plan, step));
        lane = lane.checking(new Lane.Check(plan.steps().count() * keyPartitions, Findings.NONE));
      } else {
        lane = conclude(decision, plan, Findings.NONE);
      }
    }
    state.put(lane);
  }

  private void hear(BatchRecord.Checked checked) {
    Lane lane = lane(state.begin(checked.batch()));
    Lane.Check check = lane.check().orElseThrow();
    Findings findings = check.findings().plus(checked.findings());
    if (check.answersDue() > 1) {
      state.put(lane.checking(new Lane.Check(check.answersDue() - 1, findings)));
      return;
    }
    Decision decision = decision(lane, checked.batch());
    // Planned anew, since spans may have taken the number that the batch was checked under.
    Action action = decision.verdict((Action.Load) decision.action(), findings);
    advance(conclude(decision, plan(decision, action), findings));
  }

  /** Sends a batch on its way, and returns its lane as it is afterwards. */
  private Lane conclude(Decision decision, Plan plan, Findings findings) {
    String dataset = plan.definition().dataset();
    Action action = plan.action();
    Progress progress = decision.progress();
    long storedBytes = decision.lane().storedBytes();
    if (action instanceof Action.Restore restore) {
      state.replaceDeliveries(dataset, restore.deliveries());
      storedBytes = progress.stagedBytes();
    } else if (!(action instanceof Action.Refuse)) {
      action.withdrawn().ifPresent(old -> state.put(dataset, old.with(action.withdrawnAs())));
      action.subject().ifPresent(delivery -> state.put(dataset, delivery));
      // A whole table adds only its new keys to the state, though it may also make every row
      // longer.
      long newKeys = Math.max(0, progress.good() - (findings.tableRows() - findings.missing()));
      long added =
          (long) ((double) progress.stagedBytes() * newKeys / Math.max(1, progress.good()));
      storedBytes =
          plan.definition().keyed() ? Math.max(storedBytes + added, progress.stagedBytes()) : 0;
    }
    apply(plan);
    return decision.lane().after(plan, storedBytes);
  }

  private void apply(Plan plan) {
    broadcast(plan, step -> new MutationRecord.Apply(plan, step));
    state.forget(plan.batch());
    intakes.remove(plan.batch());
  }

  private void broadcast(Plan plan, IntFunction<MutationRecord> order) {
    for (int step = 0; step < plan.steps().count(); step++) {
      byte[] record = Envelope.seal(order.apply(step));
      for (int partition = 0; partition < keyPartitions; partition++) {
        outbox.send(Epoch.Topic.MUTATIONS, partition, record);
      }
    }
    outbox.hurry(plan.batch());
  }

  private Plan plan(Decision decision, Action action) {
    return decision.plan(action, track, keyPartitions);
  }

  /** A small batch of mutations can neither repeat a key wrongly nor hold too much of one. */
  private boolean needsCheck(Plan plan) {
    return plan.action() instanceof Action.Load
        && plan.definition().keyed()
        && (plan.definition().mode() == Mode.REPLACE || plan.steps().count() > 1);
  }

  private Decision decision(Lane lane, UUID batch) {
    BatchRecord.Begin begin = state.begin(batch);
    return new Decision(
        lane,
        state.deliveries(begin.definition().dataset()),
        begin,
        state.progress(batch).orElseThrow());
  }

  private Lane lane(BatchRecord.Begin begin) {
    return state
        .lane(begin.definition().dataset())
        .orElseGet(() -> Lane.unknown(begin.definition()));
  }
}
