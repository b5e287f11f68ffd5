package dev.sluice.ingest.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sluice.ingest.origin.Arrivals;
import dev.sluice.ingest.origin.Origin;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.error.SluiceException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.DeliveryEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What {@code serve} has seen of one dataset's entries, so that it tries each version of a file
 * once.
 */
final class Watch {
  /** How soon a file is tried again that failed through no fault of its own. */
  private static final Duration BEFORE_RETRY = Duration.ofSeconds(30);

  private static final Receipt UNFINISHED = Receipt.lost("it is still being written");

  private record Listing(List<Candidate> files, Instant nextAt) {}

  private record Attempt(Candidate file, Optional<String> version, Outcome outcome, Instant at) {}

  private final Dataset dataset;
  private final Supplier<Instant> clock;
  private final Arrivals arrivals;
  private final Map<Integer, Listing> listings = new HashMap<>();
  private final Map<Integer, Outcome> listingFailures = new HashMap<>();
  private final Map<String, Attempt> attempts = new HashMap<>();
  private Map<String, Outcome> reported = new HashMap<>();
  private boolean waiting;

  Watch(Dataset dataset, Supplier<Instant> clock) {
    this.dataset = dataset;
    this.clock = clock;
    this.arrivals = new Arrivals(clock);
  }

  /**
   * Lists the entries whose time has come and loads what is new. Returns what has not been said
   * before.
   */
  List<Outcome> look(Loader loader) {
    List<Outcome> news = new ArrayList<>();
    if (!relist(loader, news)
        && !waiting
        && attempts.values().stream().noneMatch(this::isDueAgain)) {
      return news;
    }
    IdentityHashMap<Candidate, Duration> rests = new IdentityHashMap<>();
    List<Candidate> files = new ArrayList<>();
    for (int i = 0; i < dataset.deliveries().size(); i++) {
      for (Candidate file : requireNonNull(listings.get(i)).files) {
        files.add(file);
        rests.put(file, dataset.deliveries().get(i).watch().settle());
      }
    }
    waiting = false;
    Map<String, Outcome> outcomes = new LinkedHashMap<>();
    Loader.inOrder(
        files,
        file -> take(loader, file, requireNonNull(rests.get(file))),
        outcome -> outcomes.put(outcome.delivery(), outcome));
    outcomes.values().stream()
        .filter(
            outcome ->
                !outcome.receipt().equals(UNFINISHED)
                    && !outcome.equals(reported.get(outcome.delivery())))
        .forEach(news::add);
    reported = outcomes;
    attempts.keySet().retainAll(files.stream().map(Watch::key).collect(toSet()));
    arrivals.endRound();
    return news;
  }

  /** Returns whether the last look found a file that was not whole yet. */
  boolean isWaiting() {
    return waiting;
  }

  private boolean relist(Loader loader, List<Outcome> news) {
    boolean listed = false;
    for (int i = 0; i < dataset.deliveries().size(); i++) {
      Listing last = listings.get(i);
      if (last == null || !clock.get().isBefore(last.nextAt)) {
        DeliveryEntry entry = dataset.deliveries().get(i);
        List<Outcome> failures = new ArrayList<>();
        List<Candidate> files = loader.list(dataset, entry, failures::add);
        Duration poll = entry.watch().poll();
        Duration pause = failures.isEmpty() ? poll : Collections.min(List.of(poll, BEFORE_RETRY));
        listings.put(i, new Listing(files, clock.get().plus(pause)));
        Outcome before =
            failures.isEmpty()
                ? listingFailures.remove(i)
                : listingFailures.put(i, failures.get(0));
        failures.stream().filter(failure -> !failure.equals(before)).forEach(news::add);
        listed = true;
      }
    }
    return listed;
  }

  private Outcome take(Loader loader, Candidate file, Duration rest) {
    Attempt last = attempts.get(key(file));
    Optional<String> version = version(file);
    if (last != null && stands(last, file, version)) {
      return last.outcome;
    }
    Optional<Origin> whole = arrivals.arrived(file.origin(), rest);
    if (whole.isEmpty()) {
      waiting = true;
      return file.outcome(UNFINISHED);
    }
    Outcome outcome = loader.load(file.with(whole.get()));
    attempts.put(key(file), new Attempt(file, version, outcome, clock.get()));
    return outcome;
  }

  /** Where nothing vouches for an origin, each listing of its entry counts as a new version. */
  @SuppressWarnings("ReferenceEquality")
  private boolean stands(Attempt last, Candidate file, Optional<String> version) {
    return !isDueAgain(last)
        && (version.isPresent() ? version.equals(last.version) : last.file == file);
  }

  private boolean isDueAgain(Attempt attempt) {
    Receipt.Outcome outcome = attempt.outcome.receipt().outcome();
    return (outcome == Receipt.Outcome.LOST || outcome == Receipt.Outcome.PARKED)
        && clock.get().isAfter(attempt.at.plus(BEFORE_RETRY));
  }

  private static Optional<String> version(Candidate file) {
    try {
      return Arrivals.version(file.origin());
    } catch (SluiceException e) {
      return Optional.empty(); // The load meets the same failure, and reports it.
    }
  }

  private static String key(Candidate file) {
    return file.offer().identity() + " at " + file.origin().location();
  }
}
