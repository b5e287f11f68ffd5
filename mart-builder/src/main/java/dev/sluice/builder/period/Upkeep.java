package dev.sluice.builder.period;

import dev.sluice.builder.mart.Deltas;
import dev.sluice.builder.table.PartitionedTable;
import dev.sluice.builder.table.Plan;
import dev.sluice.builder.table.SnapshotTable;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Cadences;
import dev.sluice.catalog.ledger.Cadences.Partitioned;
import dev.sluice.catalog.ledger.Cadences.Snapshotted;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Cadence;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.Project;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Applies the settings of snapshot tables and partitioned tables. Each commits with its marts. */
public final class Upkeep {
  private final Session session;
  private final Project project;
  private final Datasets datasets;
  private final Cadences cadences;
  private final String zone;
  private final Turnover turnover;

  public Upkeep(Session session, Project project) {
    this.session = session;
    this.project = project;
    this.datasets = new Datasets(session);
    this.cadences = new Cadences(session);
    this.turnover = new Turnover(session);
    this.zone = project.timeZone().getId();
  }

  /**
   * Applies the project's settings to datasets that have been declared, catches up with the clock,
   * and says what changed. The caller holds the setup lock.
   */
  public List<String> declare() {
    List<String> changes = new ArrayList<>();
    for (Dataset dataset : project.datasets()) {
      Definition definition = datasets.find(dataset.name()).orElseThrow().definition();
      change(dataset, definition, true)
          .ifPresent(
              change -> {
                turnover.commit(
                    dataset.name(), (current, deltas) -> apply(dataset, current, deltas));
                changes.add(change);
              });
    }
    changes.addAll(turnover.advance(Instant.now()));
    return changes;
  }

  /** Returns the changes of settings that {@link #declare} would make, or fails as it would. */
  public List<String> rehearse(List<Plan> plans) {
    return plans.stream()
        .flatMap(
            plan ->
                change(
                    project.dataset(plan.definition().dataset()),
                    plan.definition(),
                    !(plan instanceof Plan.Create))
                    .stream())
        .toList();
  }

  /** Derives anew all that follows from a dataset's tables: its snapshot table and its marts. */
  public void rebuild(String dataset) {
    turnover.commit(
        dataset,
        (current, deltas) -> {
          Deltas.relationsOf(dataset).forEach(deltas::unknown);
          Snapshot.of(session, current)
              .ifPresent(snapshot -> snapshot.rebuild(deltas, Instant.now(), true));
        });
  }

  /** Says how a dataset's settings differ from the ledger's, if they do. It only reads. */
  private Optional<String> change(Dataset dataset, Definition definition, boolean declared) {
    String name = dataset.name();
    if (dataset.partitionBy().isPresent()) {
      Cadence wanted = dataset.partitionBy().get().cadence();
      return (declared ? cadences.find(name, Partitioned.class) : Optional.<Partitioned>empty())
          .filter(state -> !state.cadence().equals(wanted) || !state.timeZone().equals(zone))
          .map(state -> name + ": new partitions " + wanted);
    }
    Optional<Snapshotted> state =
        declared ? cadences.find(name, Snapshotted.class) : Optional.empty();
    if (dataset.snapshots().isEmpty()) {
      return state.map(former -> name + "_snapshot: no longer maintained; its table stays");
    }
    Cadence wanted = dataset.snapshots().get();
    SnapshotTable table = new SnapshotTable(session, definition);
    table.requireOwnName();
    if (table.exists()
        && state
            .filter(held -> held.cadence().equals(wanted) && held.timeZone().equals(zone))
            .isPresent()) {
      return Optional.empty();
    }
    if (declared
        && session.holds("SELECT to_regclass(?) IS NOT NULL", session.names().history(name))) {
      try {
        blank(definition, wanted).rehearse(Instant.now());
      } catch (RefusedException e) {
        throw new ConfigurationException("Cannot take snapshots: " + e.getMessage(), e);
      }
    }
    return Optional.of(name + "_snapshot: built, " + wanted);
  }

  private void apply(Dataset dataset, Definition definition, Deltas deltas) {
    if (dataset.partitionBy().isPresent()) {
      PartitionedTable.record(session, definition, dataset.partitionBy().get(), project.timeZone());
    } else if (dataset.snapshots().isPresent()) {
      SnapshotTable table = new SnapshotTable(session, definition);
      boolean existed = table.exists();
      if (!existed) {
        table.create();
      }
      blank(definition, dataset.snapshots().get()).rebuild(deltas, Instant.now(), existed);
    } else {
      cadences.remove(dataset.name());
    }
  }

  private Snapshot blank(Definition definition, Cadence cadence) {
    return new Snapshot(session, definition, new Snapshotted(cadence, zone, Micros.NEVER, 0, 0));
  }
}
