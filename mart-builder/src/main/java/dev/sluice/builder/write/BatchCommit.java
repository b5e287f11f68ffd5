package dev.sluice.builder.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.builder.history.Change;
import dev.sluice.builder.mart.Deltas;
import dev.sluice.builder.mart.Marts;
import dev.sluice.builder.period.Derivations;
import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.statistics.DeliveryStatistics;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.ledger.Receipts;
import dev.sluice.catalog.ledger.Rejects;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.row.Reject;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that one batch does in its transaction: rows, history, marts, rejects, the ledger and a
 * receipt.
 */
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

  /** Reads the batch to its end, and returns its receipt unless it had one already. */
  Optional<Receipt> run() {
    // The lock and the comparisons under it fence a writer that has been superseded.
    Optional<Datasets.Entry> entry = datasets.lock(dataset);
    Receipts receipts = new Receipts(session);
    Optional<Receipt> receipt =
        receipts.find(plan.batch()).isPresent() ? Optional.empty() : Optional.of(commit(entry));
    feed.drain(change -> {});
    entry.ifPresent(found -> new DeferredKey(session, dataset).restore(found.definition()));
    receipt.ifPresent(issued -> receipts.issue(plan.batch(), issued));
    return receipt;
  }

  Map<RejectCode, Long> rejectsByCode() {
    return rejectsByCode;
  }

  private Receipt commit(Optional<Datasets.Entry> found) {
    if (found.isEmpty() || found.get().generation() != plan.generation()) {
      return Receipt.lost("the dataset's stream state was being rebuilt");
    }
    Datasets.Entry entry = found.get();
    if (entry.lastBatch() != plan.lastBatch()
        || entry.definition().revision() < plan.definition().revision()) {
      datasets.startGeneration(dataset);
      return Receipt.lost("the dataset's stream state did not match Postgres");
    }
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
    Derivations derivations = new Derivations(session);
    Counts counts = writeRows(entry.definition(), derivations.watch(entry.definition()));
    action
        .withdrawn()
        .ifPresent(old -> deliveries.withdraw(dataset, old.id(), action.withdrawnAs()));
    Receipt receipt = record(action, counts);
    statistics.commit(receipt.counts().rejected() > 0);
    if (!(action instanceof Action.Refuse)) {
      new DeferredKey(session, dataset).restore(entry.definition()); // Marts may group by the key.
      derivations.finish(Marts.Pace.DELIVERY);
    }
    return receipt;
  }

  /** The ledger's definition has today's column names; the plan's says how many cells a row has. */
  private Counts writeRows(Definition current, Deltas deltas) {
    Target target = new Target(session, plan, current, deltas);
    RowWriter rows =
        current.keyed()
            ? new KeyedWriter(target)
            : PartitionedWriter.around(new KeylessWriter(target, plan), target);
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
              } else {
                rows.write(change);
              }
            });
    rejects.flush();
    return plan.action() instanceof Action.Refuse ? counts : rows.finish(counts);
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
