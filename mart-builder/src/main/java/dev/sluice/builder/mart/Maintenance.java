package dev.sluice.builder.mart;

import dev.sluice.builder.mart.plan.Unproven;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings one mart up to date in the cheapest way that works, and records that in the ledger. Each
 * attempt has a savepoint. Only the user's own query decides that a mart has failed: a plan may
 * also meet rows that the query does not, such as a fact's old value beside its dimension's new
 * one.
 */
final class Maintenance {
  private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);

  private final Session session;
  private final Mart mart;
  private final Deltas deltas;
  private final MartLedger ledger;
  private final InputSizes inputs;
  private final long startNanos = System.nanoTime();

  /** Whether rows of the mart changed, or else why it could not be computed. */
  record Outcome(boolean written, Optional<String> failure) {}

  Maintenance(Session session, Mart mart, Deltas deltas) {
    this.session = session;
    this.mart = mart;
    this.deltas = deltas;
    ledger = new MartLedger(session);
    inputs = new InputSizes(session, mart);
  }

  /** Applies the inputs' changes if they are known and few, and recomputes otherwise. */
  Outcome follow() {
    List<String> follows = mart.strategy().follows();
    long rows =
        follows.stream()
            .flatMap(relation -> deltas.recorded(relation).stream())
            .mapToLong(Deltas.Recorded::rows)
            .sum();
    Mart.Standing standing = mart.standing();
    if (standing.outdated()
        || standing.capacity() == 0
        || rows > standing.capacity()
        || follows.stream().anyMatch(deltas::isUnknown)) {
      return recompute();
    }
    if (rows == 0) {
      return new Outcome(false, Optional.empty());
    }
    Outcome outcome = attempt(this::increment);
    outcome
        .failure()
        .ifPresent(cause -> LOG.debug("The mart {} is recomputed: {}", mart.name(), cause));
    return outcome.failure().isEmpty() ? outcome : recompute();
  }

  Outcome recompute() {
    if (!mart.standing().outdated() && !mart.stages().isEmpty()) {
      Outcome outcome = attempt(this::rebuild);
      if (outcome.failure().isEmpty()) {
        return outcome;
      }
    }
    Outcome outcome = attempt(this::replace);
    ledger.markAttempt(mart.name(), took(), outcome.failure());
    return outcome;
  }

  private boolean increment() {
    if (!mart.standing().tended()) {
      inputs.analyze();
      Indexes.Supply supply = new Indexes(session).provide(mart);
      if (supply == Indexes.Supply.BLOCKED) {
        throw new Unproven("an index that cannot be made while its table is being written");
      }
      ledger.markTended(mart.name(), inputs.capacity(), supply == Indexes.Supply.COMPLETE);
    }
    boolean written = new Increment(session, mart, deltas).write();
    ledger.markIncrement(mart.name(), took());
    return written;
  }

  private boolean rebuild() {
    inputs.analyze();
    boolean written = new Rebuild(session, mart).write(deltas);
    Indexes.Supply supply = new Indexes(session).provide(mart);
    ledger.markAttempt(mart.name(), took(), Optional.empty());
    ledger.markTended(mart.name(), inputs.capacity(), supply == Indexes.Supply.COMPLETE);
    return written;
  }

  private boolean replace() {
    new MartTable(session, mart.name()).requireFit(mart);
    inputs.analyze();
    return new Recompute(session, mart.table(session.names()), mart.query()).write(deltas);
  }

  private Outcome attempt(Supplier<Boolean> work) {
    Runnable undo = deltas.checkpoint();
    try {
      return new Outcome(QuerySettings.within(session, mart.timeZone(), work), Optional.empty());
    } catch (PostgresException | ConfigurationException | Unproven e) {
      if (e instanceof PostgresException failure && !failure.refused()) {
        throw e;
      }
      undo.run();
      return new Outcome(false, Optional.of(String.valueOf(e.getMessage())));
    }
  }

  private Duration took() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }
}
