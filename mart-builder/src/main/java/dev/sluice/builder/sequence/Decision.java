package dev.sluice.builder.sequence;

import dev.sluice.builder.history.Sweep;
import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.plan.Steps;
import dev.sluice.schemas.batch.Admission;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.Coverage;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Findings;
import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.batch.Offer.Permit;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.Trailer;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.Period;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Decides what to do with a batch that has ended and is next in its lane. */
record Decision(Lane lane, List<Delivery> deliveries, BatchRecord.Begin begin, Progress progress) {
  static final String INCOMPLETE = "a part of it did not reach Kafka";
  static final String MISMATCH = "the dataset's stream state did not match Postgres";

  private static final long MICROS_PER_MILLI = 1000;

  /** Returns the action, as far as it can be known without asking the key partitions. */
  Action action() {
    Request request = begin.request();
    if (request instanceof Request.Restore restore && begin.generation() > lane.generation()) {
      return new Action.Restore(
          restore.deliveries(), Optional.of(lane.generation()).filter(former -> former > 0));
    }
    if (!inGeneration()) {
      return new Action.Answer(Receipt.lost(MISMATCH));
    }
    if (request instanceof Request.Deliver deliver) {
      return deliver(deliver);
    }
    if (request instanceof Request.Undo undo) {
      return loaded(undo.delivery())
          .<Action>map(Action.Undo::new)
          .orElseGet(() -> skip("it is no longer loaded"));
    }
    if (request instanceof Request.Replay replay) {
      return loaded(replay.delivery())
          .filter(delivery -> delivery.traits().replays() == replay.replays())
          .<Action>map(
              delivery -> new Action.Replay(delivery.replayed(progress.good()), progress.counts()))
          .orElseGet(() -> skip("it was replayed or taken back meanwhile"));
    }
    return new Action.Answer(Receipt.done());
  }

  /** Returns the action for a delivery, given what the key partitions found. */
  Action verdict(Action.Load load, Findings findings) {
    Request.Deliver request = (Request.Deliver) begin.request();
    long badRows = progress.rejected() + findings.duplicates();
    long deleted = load.arrival().delivery().traits().complete() ? findings.missing() : 0;
    String cause;
    if (findings.hotKey().isPresent()) {
      cause =
          "the key '%s' has more rows than one delivery may give for one key (about 100 MB). Is mutation_key the whole key? If so, split the file"
              .formatted(findings.hotKey().get());
    } else if (badRows > request.maxErrors()) {
      cause = request.describeBadRows(badRows, progress.counts().read());
    } else if (mode() == Mode.REPLACE
        && progress.partial()
        && !begin.definition().keyed()
        && findings.tableRows() > 0) {
      cause =
          "read.max_rows cuts it short, and without a mutation_key it would still replace the whole table";
    } else if (mode() != Mode.REPLACE || request.offer().may(Permit.DELETES)) {
      return load;
    } else if ((begin.definition().keyed() ? progress.sent() : progress.good()) == 0) {
      cause = Request.Deliver.EMPTY;
    } else if (!request.maxDeletes().allows(deleted, findings.tableRows())) {
      cause =
          String.format(
              Locale.ROOT,
              "it would delete %,d of %,d rows. If that is meant, use --allow-deletes, or raise max_deletes",
              deleted,
              findings.tableRows());
    } else {
      return load;
    }
    return new Action.Refuse(load.arrival(), cause);
  }

  Plan plan(Action action, int track, int keyPartitions) {
    // Stored rows may be wider than the revision that an older sender knows.
    boolean outdated =
        begin.definition().keyed()
            && inGeneration()
            && begin.definition().revision() < lane.definition().revision();
    Definition definition = outdated ? lane.definition() : begin.definition();
    boolean revises = action.numbered() && definition.mode() == Mode.REPLACE;
    List<Sweep> sweeps =
        deliveries.stream()
            .filter(delivery -> revises && delivery.loaded())
            .map(Sweep::of)
            .sorted(Sweep.IN_ORDER)
            .toList();
    boolean everyKey =
        action instanceof Action.Restore
            || action.withdrawn().isPresent()
            || !action.cuts().isEmpty()
            || (revises && action instanceof Action.Load);
    long storedBytes = definition.keyed() ? Math.max(lane.storedBytes(), tableBytes()) : 0;
    return new Plan(
        begin.batch(),
        track,
        definition,
        begin.generation(),
        lastBatch(action),
        action,
        sweeps,
        Steps.of(progress.stagedBytes() / keyPartitions, storedBytes / keyPartitions, everyKey),
        Optional.empty());
  }

  boolean inGeneration() {
    return begin.generation() == lane.generation();
  }

  /** A stream tells the size of its dataset, which adding up its spans would overstate. */
  long tableBytes() {
    return begin.request() instanceof Request.Stream stream ? stream.tableBytes() : 0;
  }

  /** Where the lane is of another generation, no number fits, and the writer has it restored. */
  private long lastBatch(Action action) {
    if (action instanceof Action.Restore && begin.request() instanceof Request.Restore restore) {
      return restore.lastBatch();
    }
    return inGeneration() ? lane.lastBatch() : -1;
  }

  private Action deliver(Request.Deliver request) {
    if (begin.definition().source().isPresent()) {
      return new Action.Answer(
          Receipt.refused(
              "the dataset mirrors the source "
                  + begin.definition().source().get()
                  + ", and takes no files"));
    }
    Trailer trailer = progress.trailer().orElseThrow();
    Admission admission = Admission.of(mode(), deliveries, request.offer(), trailer.digest());
    if (admission instanceof Admission.Decline decline) {
      return new Action.Answer(decline.receipt());
    }
    Optional<Delivery> replaces = ((Admission.Admit) admission).replaces();
    Offer offer = request.offer();
    Coverage coverage =
        Coverage.of(begin.definition(), request.settings(), request.source().layout());
    boolean namesake =
        deliveries.stream()
            .anyMatch(
                other ->
                    other.loaded()
                        && other.name().equals(offer.name())
                        && !replaces.equals(Optional.of(other)));
    Delivery delivery =
        new Delivery(
            lane.lastBatch() + 1,
            offer.name(),
            offer.identity(),
            trailer.digest(),
            offer
                .period()
                .map(Period::startMicros)
                .or(() -> replaces.map(Delivery::time))
                .orElseGet(this::timeOfArrival),
            Delivery.Status.LOADED,
            new Delivery.Traits(
                progress.good(),
                coverage,
                progress.complete() && !progress.partial(),
                namesake,
                0));
    Action.Load load =
        new Action.Load(
            new Action.Arrival(
                delivery,
                request.source(),
                progress.beganAt() * MICROS_PER_MILLI,
                progress.counts(),
                notes(trailer),
                request.statistics()),
            replaces);
    return verdict(load, begin.definition().keyed() ? Findings.NONE : shrinkage(delivery));
  }

  /**
   * Without a key, a whole table deletes as many rows as it has fewer good ones than the one
   * before.
   */
  private Findings shrinkage(Delivery delivery) {
    long before =
        deliveries.stream()
            .filter(other -> other.loaded() && other.time() <= delivery.time())
            .max(Comparator.comparing(Sweep::of, Sweep.IN_ORDER))
            .map(other -> other.traits().rows())
            .orElse(0L);
    return new Findings(0, before, Math.max(0, before - progress.good()), Optional.empty());
  }

  /** Rises with every delivery, even if the broker's clock does not. */
  private long timeOfArrival() {
    return deliveries.stream()
        .filter(other -> !other.hasPeriod() && !other.streaming())
        .mapToLong(other -> other.time() + 1)
        .reduce(progress.heardAt() * MICROS_PER_MILLI, Math::max);
  }

  private List<String> notes(Trailer trailer) {
    List<String> notes = new ArrayList<>(trailer.notes());
    if (mode() == Mode.REPLACE && !progress.complete()) {
      notes.add("A bad row has no readable key, so this delivery deletes nothing");
    }
    if (progress.warnings() > 0) {
      notes.add("Rules that only warn were broken " + progress.warnings() + " times");
    }
    return notes;
  }

  private Optional<Delivery> loaded(long id) {
    return deliveries.stream()
        .filter(delivery -> delivery.id() == id && delivery.loaded())
        .findFirst();
  }

  private Mode mode() {
    return begin.definition().mode();
  }

  private static Action skip(String reason) {
    return new Action.Answer(Receipt.skipped(reason));
  }
}
