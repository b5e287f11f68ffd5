package dev.sluice.builder.table;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Locks;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Cadences;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.ledger.LedgerSchema;
import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.PartitionBy;
import dev.sluice.schemas.project.Project;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps the tables of a project's datasets in line with their definitions. */
public final class Tables {
  private final Session session;
  private final Datasets datasets;
  private final Planner planner;
  private final SchemaChange change;

  public Tables(Session session) {
    this(session, SchemaChange.PATIENCE);
  }

  Tables(Session session, Duration patience) {
    this.session = session;
    this.datasets = new Datasets(session);
    this.planner = new Planner(session);
    this.change = new SchemaChange(session, patience);
  }

  /**
   * Makes or evolves each dataset's tables, in a transaction for each, and says what changed. The
   * caller has migrated the ledger, and holds the setup lock.
   *
   * @throws ConfigurationException before anything is changed, if a change could lose data
   */
  public List<String> declare(Project project) {
    List<String> changes = new ArrayList<>();
    for (Plan plan : planner.plan(project, datasets.all())) {
      if (!(plan instanceof Plan.Keep)) {
        String name = plan.definition().dataset();
        changes.addAll(
            change.run(
                "set up the dataset " + name,
                () -> datasets.lock(name),
                () -> apply(project, name)));
      }
    }
    return changes;
  }

  /** Returns what {@link #declare} would do, or fails as it would. Needs no ledger. */
  public List<Plan> plan(Project project) {
    return planner.plan(project, LedgerSchema.isCurrent(session) ? datasets.all() : List.of());
  }

  /**
   * Drops a dataset's tables, and all that the ledger holds about it.
   *
   * @throws ConfigurationException if there is no such dataset, or if marts or users' objects need
   *     it
   */
  public void drop(String dataset) {
    change.run(
        "drop " + dataset,
        () -> {
          datasets.lock(dataset);
          Locks.holdUntilCommit(session, Locks.Purpose.MARTS);
        },
        () -> {
          Inventory objects =
              new Inventory(
                  session, datasets.find(dataset).orElseThrow(() -> unknown(dataset)).definition());
          List<String> dependents = new ArrayList<>(objects.dependents());
          new MartStates(session)
              .reading(dataset)
              .forEach(mart -> dependents.add("marts/" + mart + ".sql"));
          if (!dependents.isEmpty()) {
            throw new ConfigurationException(
                "Cannot drop %s, which is used by: %s. Remove or change those first"
                    .formatted(dataset, String.join(", ", dependents)));
          }
          objects.drop();
          datasets.forget(dataset);
          return true;
        });
  }

  private List<String> apply(Project project, String name) {
    // Planned again under the lock, since a delivery may have arrived in the meantime.
    Plan plan =
        planner.plan(project.dataset(name), datasets.find(name).map(Datasets.Entry::definition));
    List<String> changes = new ArrayList<>(plan.changes());
    if (plan instanceof Plan.Create) {
      createSchema();
      Optional<PartitionBy> partitionBy = project.dataset(name).partitionBy();
      new DatasetObjects(session, plan.definition()).create(partitionBy);
      datasets.define(plan.definition());
      partitionBy.ifPresent(
          setting ->
              PartitionedTable.record(session, plan.definition(), setting, project.timeZone()));
    } else if (plan instanceof Plan.Evolve evolve) {
      evolve(evolve, project.timeZone());
    } else if (plan instanceof Plan.Remake remake) {
      new Alteration(session, plan.definition())
          .remakeFrom(remake.before())
          .forEach(lost -> changes.add(name + ": " + lost + " dropped with its column"));
      // Both go by field ids, which now mean other columns.
      for (String table : List.of("definitions", "observations")) {
        session.update("DELETE FROM " + session.names().meta(table) + " WHERE dataset = ?", name);
      }
      new Cadences(session).remove(name);
      new Deliveries(session).resetStream(plan.definition());
      datasets.define(plan.definition());
      datasets.startGeneration(name);
    }
    return changes;
  }

  private void evolve(Plan.Evolve plan, ZoneId zone) {
    if (plan.repair()) {
      new DatasetObjects(session, plan.before()).defineHistory();
    }
    if (plan.definition().equals(plan.before())) {
      return;
    }
    session.holds(
        "SELECT set_config('TimeZone', ?, true) IS NOT NULL", Database.postgresZone(zone));
    new Alteration(session, plan.definition()).evolveFrom(plan.before());
    datasets.define(plan.definition());
    if (plan.outdatesStreamState()) {
      datasets.startGeneration(plan.definition().dataset());
    }
  }

  /** Even with {@code IF NOT EXISTS}, the statement needs a right that the role may lack. */
  private void createSchema() {
    String schema = Names.quote(session.names().project());
    if (session.holds("SELECT to_regnamespace(?) IS NULL", schema)) {
      session.execute("CREATE SCHEMA " + schema);
    }
  }

  private ConfigurationException unknown(String dataset) {
    return new ConfigurationException(
        "Cannot find the dataset '%s' in Postgres, which has: %s"
            .formatted(
                dataset, datasets.all().stream().map(Datasets.Entry::name).collect(joining(", "))));
  }
}
