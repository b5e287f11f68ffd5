package dev.sluice.builder.period;

import dev.sluice.builder.mart.Deltas;
import dev.sluice.builder.mart.Marts;
import dev.sluice.builder.table.PartitionedTable;
import dev.sluice.builder.table.Plan;
import dev.sluice.builder.table.SchemaChange;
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
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * What snapshot tables and partitioned tables need apart from deliveries: new settings, new periods
 * and expiry. Each change commits with its marts.
 */
public final class Upkeep {
  private final Session session;
  private final Project project;
  private final Datasets datasets;
  private final Cadences cadences;
  private final String zone;

  public Upkeep(Session session, Project project) {
    this.session = session;
    this.project = project;
    this.datasets = new Datasets(session);
    this.cadences = new Cadences(session);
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
                commit(dataset.name(), (current, deltas) -> apply(dataset, current, deltas));
                changes.add(change);
              });
    }
    changes.addAll(advance(Instant.now()));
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

  /** Opens the periods that have begun, removes those that have expired, and says what is gone. */
  public List<String> advance(Instant now) {
    List<String> changes = new ArrayList<>();
    for (Dataset dataset : project.datasets()) {
      datasets
          .find(dataset.name())
          .map(Datasets.Entry::definition)
          .ifPresent(
              definition -> {
                advanceSnapshot(definition, now);
                expireFacts(definition, now, changes::add);
              });
    }
    return changes;
  }

  /** Derives a dataset's snapshot table anew, if it has one. */
  public void rebuild(String dataset) {
    if (cadences.find(dataset, Snapshotted.class).isPresent()) {
      commit(
          dataset,
          (current, deltas) ->
              Snapshot.of(session, current)
                  .ifPresent(snapshot -> snapshot.rebuild(deltas, Instant.now(), true)));
    }
  }

  private void advanceSnapshot(Definition definition, Instant now) {
    if (Snapshot.of(session, definition).filter(snapshot -> snapshot.isBehind(now)).isPresent()) {
      commit(
          definition.dataset(),
          (current, deltas) ->
              Snapshot.of(session, current).ifPresent(snapshot -> snapshot.follow(deltas, now)));
    }
    Snapshot.of(session, definition).ifPresent(Snapshot::dropExpiredPartitions);
  }

  private void expireFacts(Definition definition, Instant now, Consumer<String> say) {
    String name = definition.dataset();
    if (Facts.of(session, definition, now).filter(Facts::hasExpiredRows).isPresent()) {
      AtomicLong rows = new AtomicLong();
      commit(
          name,
          (current, deltas) ->
              Facts.of(session, current, now).ifPresent(facts -> rows.set(facts.expire(deltas))));
      if (rows.get() > 0) {
        say.accept(name + ": rows removed as older than 'keep': " + rows.get());
      }
    }
    Facts.of(session, definition, now).ifPresent(Facts::dropExpiredPartitions);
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

  private void commit(String dataset, BiConsumer<Definition, Deltas> work) {
    new SchemaChange(session, SchemaChange.PATIENCE)
        .run(
            "update the periods of " + dataset,
            () -> datasets.lock(dataset),
            () -> {
              session.execute("SET LOCAL lock_timeout TO DEFAULT"); // No reader waits behind this.
              Deltas deltas = new Deltas(session);
              datasets.find(dataset).ifPresent(entry -> work.accept(entry.definition(), deltas));
              new Marts(session).refresh(Set.of(dataset), deltas, Marts.Pace.DELIVERY);
              return true;
            });
  }
}
