package dev.sluice.builder.mart;

import static java.util.stream.Collectors.toSet;

import dev.sluice.builder.table.SchemaChange;
import dev.sluice.catalog.Locks;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.MartQuery;
import dev.sluice.schemas.project.Project;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Keeps each mart's table equal to its query. */
public final class Marts {
  private final Session session;
  private final MartLedger ledger;
  private final SchemaChange change;

  /** How often commits come. */
  public enum Pace {
    /** Seldom enough for every mart to be part of each. */
    DELIVERY,
    /** So often that a mart whose whole query is slow is left out of some. */
    STREAM
  }

  public Marts(Session session) {
    this.session = session;
    this.ledger = new MartLedger(session);
    this.change = new SchemaChange(session, SchemaChange.PATIENCE);
  }

  /**
   * Brings the marts in line with the project's files, all in one transaction, and says what
   * changed. The datasets have been declared.
   *
   * @throws ConfigurationException if a query is invalid; nothing is changed then
   */
  public List<String> declare(Project project) {
    return declare(new Declaration(session, project));
  }

  /**
   * Builds anew the marts whose inputs have changed their shape, as a source's tables may at any
   * time. The caller holds the setup lock.
   */
  public List<String> redeclare() {
    Collection<Mart> marts = ledger.all().values();
    List<MartQuery> queries =
        marts.stream().map(mart -> new MartQuery(mart.name(), mart.query())).toList();
    return marts.stream()
        .filter(mart -> mart.standing().outdated())
        .findFirst()
        .map(mart -> declare(new Declaration(session, queries, mart.timeZone())))
        .orElse(List.of());
  }

  /**
   * Returns what {@link #declare} would do once the datasets are so defined, or fails as it would.
   */
  public List<String> rehearse(Project project, List<Definition> definitions) {
    return rehearsing(new Rehearsal(session, project, definitions)::changes);
  }

  /** Returns a mart's way on a line of its own, and then why. It need not have been built. */
  public String explain(Project project, List<Definition> definitions, String mart) {
    return rehearsing(() -> new Rehearsal(session, project, definitions).strategy(mart).explain());
  }

  /**
   * Maintains the marts that the changes of some datasets concern. Call it once, in the READ
   * COMMITTED transaction that wrote the datasets, after their rows. A mart that fails is marked
   * stale; only conflicts and disconnects are thrown.
   */
  public void refresh(Set<String> datasets, Deltas deltas, Pace pace) {
    Set<String> changed = datasets.stream().filter(deltas::touches).collect(toSet());
    Refresh refresh = new Refresh(session, changed, deltas, pace);
    lock(changed).forEach(mart -> refresh.visit(mart, mart.analysis().untracked()));
  }

  /** Like {@link #refresh(Set, Deltas, Pace)}, for datasets that may have changed in any row. */
  public void refresh(Set<String> datasets) {
    Deltas deltas = new Deltas(session);
    datasets.stream().flatMap(Deltas::relationsOf).forEach(deltas::unknown);
    refresh(datasets, deltas, Pace.DELIVERY);
  }

  /** Recomputes, in a transaction of its own, the marts that can change without a delivery. */
  public void refreshUntracked() {
    recompute(ledger.unsettled(), Pace.DELIVERY);
  }

  /** The same for those alone that have rested long enough for what they cost. */
  public void refreshOverdue() {
    recompute(ledger.overdue(), Pace.STREAM);
  }

  private void recompute(Set<String> due, Pace pace) {
    if (due.isEmpty()) {
      return;
    }
    change.run(
        "refresh the marts",
        () -> {},
        () -> {
          session.execute("SET LOCAL lock_timeout TO DEFAULT"); // No reader waits behind a refresh.
          Refresh refresh = new Refresh(session, Set.of(), new Deltas(session), pace);
          lock(due).forEach(mart -> refresh.visit(mart, due.contains(mart.name())));
          return true;
        });
  }

  private List<String> declare(Declaration declaration) {
    if (declaration.isInForce()) {
      return List.of();
    }
    List<String> changes =
        change.run(
            "build the marts",
            () -> Locks.holdUntilCommit(session, Locks.Purpose.MARTS),
            declaration::apply);
    new Indexes(session).dropAllBut(ledger.all().values());
    return changes;
  }

  private <T> T rehearsing(Supplier<T> work) {
    try {
      return session.tentatively(work);
    } catch (PostgresException e) {
      throw SchemaChange.refusal("check the project", e);
    }
  }

  /** Lanes whose marts have nothing in common do not wait for each other. */
  private Collection<Mart> lock(Set<String> changing) {
    Locks.shareUntilCommit(session, Locks.Purpose.MARTS);
    return ledger.lock(changing);
  }
}
