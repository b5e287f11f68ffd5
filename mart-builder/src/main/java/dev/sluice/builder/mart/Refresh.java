package dev.sluice.builder.mart;

import dev.sluice.catalog.Session;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One pass over some marts in dependency order, in a transaction that holds their locks. */
final class Refresh {
  private final Session session;
  private final MartLedger ledger;
  private final Set<String> changed;
  private final Deltas deltas;
  private final Marts.Pace pace;
  private final Map<String, String> staleCauses = new HashMap<>();

  Refresh(Session session, Set<String> changedDatasets, Deltas deltas, Marts.Pace pace) {
    this.session = session;
    this.ledger = new MartLedger(session);
    this.changed = new HashSet<>(changedDatasets);
    this.deltas = deltas;
    this.pace = pace;
  }

  /**
   * Brings a mart up to date if an input has changed. Its inputs have been visited.
   *
   * @param due whether to recompute it in any case
   */
  void visit(Mart mart, boolean due) {
    Optional<String> cause = mart.standing().staleCause();
    if (due || !Collections.disjoint(mart.analysis().inputs(), changed)) {
      cause = refresh(mart, due);
    }
    cause.ifPresent(found -> staleCauses.put(mart.name(), found));
    if (!cause.equals(mart.standing().staleCause())) {
      changed.add(mart.name());
    }
  }

  /** Notes that a mart's rows have been replaced by other means. */
  void refilled(Mart mart) {
    changed.add(mart.name());
    deltas.unknown(mart.name());
  }

  Optional<String> staleCause(String mart) {
    return Optional.ofNullable(staleCauses.get(mart));
  }

  /** Returns the cause if the mart is left stale. */
  private Optional<String> refresh(Mart mart, boolean due) {
    Optional<String> obstacle = staleInput(mart).or(() -> postponement(mart));
    if (obstacle.isPresent()) {
      ledger.markStale(mart.name(), obstacle.get());
      return obstacle;
    }
    Maintenance maintenance = new Maintenance(session, mart, deltas);
    Maintenance.Outcome outcome = due ? maintenance.recompute() : maintenance.follow();
    if (outcome.written()) {
      changed.add(mart.name());
    }
    return outcome.failure();
  }

  private Optional<String> staleInput(Mart mart) {
    return mart.analysis().inputs().stream()
        .filter(staleCauses::containsKey)
        .findFirst()
        .map(input -> MartLedger.STALE_INPUT + input + ": " + staleCauses.get(input));
  }

  /** A mart that has failed is not tried in every commit either, and keeps its cause meanwhile. */
  private Optional<String> postponement(Mart mart) {
    Mart.Standing standing = mart.standing();
    if (pace == Marts.Pace.DELIVERY || standing.capacity() > 0 || standing.affordable()) {
      return Optional.empty();
    }
    return standing
        .staleCause()
        .filter(cause -> !cause.startsWith(MartLedger.STALE_INPUT))
        .or(() -> Optional.of(MartLedger.POSTPONED));
  }
}
