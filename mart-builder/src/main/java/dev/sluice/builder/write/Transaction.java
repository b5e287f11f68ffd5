package dev.sluice.builder.write;

import static java.util.Objects.requireNonNull;

import dev.sluice.builder.mart.Marts;
import dev.sluice.builder.period.Derivations;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.plan.Standing;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Receipts;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.error.RejectCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Commits a batch, or all the batches of a span, with their marts and one receipt. The locks that
 * it takes, and the comparisons under them, fence a writer that has been superseded.
 */
final class Transaction {
  private static final Duration KEEP_RECEIPT = Duration.ofDays(7);

  /** Spans are many, and their senders never stop looking. */
  private static final Duration KEEP_RECEIPT_OF_SPAN = Duration.ofMinutes(10);

  /** What became of one batch. */
  record Done(
      String dataset, Receipt receipt, Map<RejectCode, Long> rejects, Optional<Long> takenAt) {}

  private final Session session;
  private final Plan first;
  private final ChangeFeed feed;
  private final Datasets datasets;
  private final Map<String, Datasets.Entry> entries = new HashMap<>();

  Transaction(Session session, Plan first, ChangeFeed feed) {
    this.session = session;
    this.first = first;
    this.feed = feed;
    datasets = new Datasets(session);
  }

  /** Reads the batches to their end. Returns nothing if they had their receipt already. */
  List<Done> run() {
    first.standings().stream()
        .map(Standing::dataset)
        .sorted()
        .forEach(dataset -> datasets.lock(dataset).ifPresent(entry -> entries.put(dataset, entry)));
    Receipts receipts = new Receipts(session);
    List<Done> done =
        receipts.find(first.batch()).isPresent()
            ? List.of()
            : obstacle()
                .map(
                    cause ->
                        List.of(
                            new Done(
                                first.definition().dataset(),
                                Receipt.lost(cause),
                                Map.of(),
                                Optional.empty())))
                .orElseGet(this::commit);
    feed.skip();
    if (done.isEmpty() || done.get(0).receipt().outcome() != Receipt.Outcome.DONE) {
      restoreKeys();
    }
    done.stream()
        .map(Done::receipt)
        .reduce(
            (all, next) ->
                new Receipt(
                    all.outcome(), all.notes(), all.counts().plus(next.counts()), all.delivery()))
        .ifPresent(
            receipt ->
                receipts.issue(
                    first.batch(),
                    receipt,
                    first.bundle().isPresent() ? KEEP_RECEIPT_OF_SPAN : KEEP_RECEIPT));
    return done;
  }

  private Optional<String> obstacle() {
    Optional<String> obstacle = Optional.empty();
    for (Standing standing : first.standings()) {
      Datasets.Entry entry = entries.get(standing.dataset());
      if (entry == null || entry.generation() != standing.generation()) {
        obstacle = Optional.of("the dataset's stream state was being rebuilt");
      } else if (entry.lastBatch() != standing.lastBatch()
          || entry.definition().revision() < standing.revision()) {
        datasets.startGeneration(standing.dataset());
        obstacle = Optional.of("the dataset's stream state did not match Postgres");
      }
    }
    return obstacle.or(
        () ->
            first
                .bundle()
                .filter(
                    span ->
                        !new Streams(session)
                            .advance(span.stream(), first.batch(), span.after(), span.position()))
                .map(span -> "an earlier span of its stream was lost"));
  }

  private List<Done> commit() {
    Derivations derivations = new Derivations(session);
    List<Done> done = new ArrayList<>();

    for (Optional<Plan> next = Optional.of(first); next.isPresent(); next = feed.nextPart()) {
      Plan plan = next.get();
      String dataset = plan.definition().dataset();
      BatchCommit batch = new BatchCommit(session, plan, feed);
      Receipt receipt = batch.run(requireNonNull(entries.get(dataset)).definition(), derivations);
      done.add(new Done(dataset, receipt, batch.rejectsByCode(), plan.action().takenAt()));
    }
    restoreKeys(); // Marts may group by a key.
    derivations.finish(first.bundle().isPresent() ? Marts.Pace.STREAM : Marts.Pace.DELIVERY);
    return done;
  }

  private void restoreKeys() {
    entries.forEach(
        (dataset, entry) -> new DeferredKey(session, dataset).restore(entry.definition()));
  }
}
