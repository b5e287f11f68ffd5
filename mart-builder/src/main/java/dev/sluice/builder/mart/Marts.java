package dev.sluice.builder.mart;

import dev.sluice.builder.table.SchemaChange;
import dev.sluice.catalog.Locks;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Project;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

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
    Declaration declaration = new Declaration(session, project);
    return declaration.isInForce()
        ? List.of()
        : change.run("build the marts", this::lock, declaration::apply);
  }

  /**
   * Returns what {@link #declare} would do once the datasets are so defined, or fails as it would.
   */
  public List<String> rehearse(Project project, List<Definition> definitions) {
    try {
      return session.tentatively(() -> new Declaration(session, project).rehearse(definitions));
    } catch (PostgresException e) {
      throw SchemaChange.refusal("check the project", e);
    }
  }

  /**
   * Recomputes the marts that a change concerns. Call it in the READ COMMITTED transaction that
   * wrote the datasets, after their rows. A mart that fails is marked stale; only conflicts and
   * disconnects are thrown.
   */
  public void refresh(Set<String> changedDatasets) {
    lock();
    if (ledger.anyConcernedBy(changedDatasets)) {
      visitAll(changedDatasets, mart -> mart.analysis().untracked());
    }
  }

  /** Like {@link #refresh(Set)}, from the changes of datasets' tables, histories and snapshots. */
  public void refresh(Set<String> datasets, Deltas deltas, Pace pace) {
    refresh(datasets);
  }

  /** Recomputes, in a transaction of its own, the marts that can change without a delivery. */
  public void refreshUntracked() {
    change.run(
        "refresh the marts",
        this::lock,
        () -> {
          session.execute("SET LOCAL lock_timeout TO DEFAULT"); // No reader waits behind a refresh.
          visitAll(
              Set.of(),
              mart ->
                  mart.staleCause().isPresent()
                      || mart.analysis().untracked()
                      || mart.analysis().clock());
          return true;
        });
  }

  private void visitAll(Set<String> changedDatasets, Predicate<Mart> due) {
    Refresh refresh = new Refresh(session, changedDatasets);
    ledger.all().values().forEach(mart -> refresh.visit(mart, due.test(mart)));
  }

  private void lock() {
    Locks.holdUntilCommit(session, Locks.Purpose.MARTS);
  }
}
