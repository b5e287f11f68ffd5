package dev.sluice.builder.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.builder.history.Change;
import dev.sluice.builder.mart.Deltas;
import dev.sluice.builder.period.Derivations;
import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.statistics.DeliveryStatistics;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.ledger.EventIds;
import dev.sluice.catalog.ledger.IgnoredFields;
import dev.sluice.catalog.ledger.Rejects;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.row.Reject;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** What one batch writes in its transaction: rows, history, rejects and the ledger. */
final class BatchCommit {
  private final Session session;
  private final Plan plan;
  private final ChangeFeed feed;
  private final String dataset;
  private final Datasets datasets;
  private final Deliveries deliveries;

  private final DeliveryStatistics statistics;
  private final Map<RejectCode, Long> rejectsByCode = new EnumMap<>(RejectCode.class);

  BatchCommit(Session session, Plan plan, ChangeFeed feed) {
    this.session = session;
    this.plan = plan;
    this.feed = feed;
    dataset = plan.definition().dataset();
    datasets = new Datasets(session);
    deliveries = new Deliveries(session);
    statistics = new DeliveryStatistics(session, plan);
  }

  Map<RejectCode, Long> rejectsByCode() {
    return rejectsByCode;
  }

  /** Takes the dataset's definition as the ledger has it now. */
  Receipt run(Definition definition, Derivations derivations) {
    Action action = plan.action();
    if (action instanceof Action.Answer answer) {
      return answer.receipt();
    }
    datasets.advance(dataset, plan.lastBatch() + (action.numbered() ? 1 : 0));
    if (action instanceof Action.Restore) {
      return Receipt.done();
    }
    if (action instanceof Action.Replay replay) {
      new Rejects(session).forgetReplayable(dataset, replay.delivery().id());
    }
    if (action instanceof Action.Stream part) {
      long replayed =
          part.remarks()
              .replayedUpTo()
              .map(last -> new Rejects(session).forgetReplayedEvents(dataset, last))
              .orElse(0L);
      return record(part, writeRows(definition, derivations.watch(definition)), replayed);
    }
    Counts counts =
        writeRows(
            definition,
            action instanceof Action.Refuse ? new Deltas(session) : derivations.watch(definition));
    action
        .withdrawn()
        .ifPresent(old -> deliveries.withdraw(dataset, old.id(), action.withdrawnAs()));
    Receipt receipt = record(action, counts);
    statistics.commit(receipt.counts().rejected() > 0);
    return receipt;
  }

  /** The ledger's definition has today's column names; the plan's says how many cells a row has. */
  private Counts writeRows(Definition current, Deltas deltas) {
    Target target = new Target(session, plan, current, deltas);
    RowWriter rows = current.keyed() ? new KeyedWriter(target) : keyless(target);
    CopyBuffer ids = new CopyBuffer(session, new EventIds(session).copyStatement());
    CopyBuffer rejects = new CopyBuffer(session, new Rejects(session).copyStatement());
    Counts counts =
        feed.drain(
            change -> {
              if (change.kind() == Change.Kind.REJECTED) {
                Reject reject = Json.read(new String(change.row(), UTF_8), Reject.class);
                rejectsByCode.merge(reject.code(), 1L, Long::sum);
                rejects
                    .line()
                    .put(Rejects.line(dataset, plan.action().subject().orElseThrow(), reject));
              } else if (change.kind() == Change.Kind.MEASURED) {
                statistics.add(change);
              } else if (change.kind() == Change.Kind.IDENTIFIED) {
                for (ByteReader in = new ByteReader(change.row()); in.hasMore(); ) {
                  ids.line().put(new UUID(in.readLong(), in.readLong()).toString()).put('\n');
                }
              } else {

                rows.write(change);
              }
            });
    rejects.flush();
    ids.flush();
    return plan.action() instanceof Action.Refuse ? counts : rows.finish(counts);
  }

  private RowWriter keyless(Target target) {
    RowWriter rows = PartitionedWriter.around(new KeylessWriter(target, plan), target);
    return target.definition.source().isPresent()
        ? new RetractingWriter(target, plan.action().cuts(), rows)
        : rows;
  }

  /** Replayed events have been counted before, as read and as rejected. */
  private Receipt record(Action.Stream part, Counts applied, long replayed) {
    Counts counts = part.counts().plus(applied);
    deliveries.streamed(
        dataset, part.stream(), counts.plus(new Counts(-replayed, 0, 0, 0, 0, -replayed)));
    new IgnoredFields(session).add(dataset, part.remarks().ignored());
    return new Receipt(Receipt.Outcome.DONE, List.of(), counts, Optional.of(part.stream().id()));
  }

  private Receipt record(Action action, Counts applied) {
    Optional<Long> id = action.subject().map(Delivery::id);
    if (action instanceof Action.Load load) {
      Counts counts = load.arrival().counts().plus(applied);
      add(load.arrival(), Delivery.Status.LOADED, counts, load.arrival().notes());
      return new Receipt(Receipt.Outcome.DONE, load.arrival().notes(), counts, id);
    }
    if (action instanceof Action.Refuse refuse) {
      Counts counts = refuse.arrival().counts().plus(applied);
      add(refuse.arrival(), Delivery.Status.REFUSED, counts, List.of(refuse.cause()));
      return new Receipt(Receipt.Outcome.REFUSED, List.of(refuse.cause()), counts, id);
    }
    if (action instanceof Action.Replay replay) {
      Counts counts = replay.counts().plus(applied);
      deliveries.replayed(dataset, replay.delivery(), counts);
      return new Receipt(Receipt.Outcome.DONE, List.of(), counts, id);
    }
    return Receipt.done();
  }

  private void add(
      Action.Arrival arrival, Delivery.Status status, Counts counts, List<String> notes) {
    Optional<String> message = notes.stream().reduce((first, next) -> first + "\n" + next);
    deliveries.add(
        dataset,
        new Deliveries.Entry(
            arrival.delivery().with(status), Optional.of(arrival.source()), counts, message),
        arrival.receivedAt());
  }
}
