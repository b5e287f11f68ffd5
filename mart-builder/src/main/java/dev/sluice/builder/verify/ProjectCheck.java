package dev.sluice.builder.verify;

import dev.sluice.builder.mart.Marts;
import dev.sluice.builder.mart.ReadyMarts;
import dev.sluice.builder.period.Upkeep;
import dev.sluice.builder.table.Plan;
import dev.sluice.builder.table.Tables;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Validates a project against Postgres, on temporary tables, so that no reader or load waits. */
public final class ProjectCheck {
  private ProjectCheck() {}

  /**
   * Says in sentences what a run would change. It needs neither a ledger nor a schema.
   *
   * @throws ConfigurationException as declaring the project's datasets and marts would
   */
  public static List<String> run(Session session, Project project) {
    List<Plan> plans = new Tables(session).plan(project);
    List<String> periods = new Upkeep(session, project).rehearse(plans);
    List<Definition> definitions = plans.stream().map(Plan::definition).toList();
    List<String> waiting = new ArrayList<>();
    Project ready =
        ReadyMarts.of(
            session,
            project,
            definitions,
            lack -> waiting.add(lack + "; the mart waits for a source to deliver that"));
    List<String> marts = new Marts(session).rehearse(ready, definitions);
    return Stream.of(
            plans.stream().flatMap(plan -> plan.changes().stream()).toList(),
            periods,
            marts,
            waiting,
            project.sources().unusedSettings(project.datasets()))
        .flatMap(List::stream)
        .toList();
  }

  /**
   * Returns a mart's way on a line of its own, and then why.
   *
   * @throws ConfigurationException if the mart could not be built now
   */
  public static String explain(Session session, Project project, String mart) {
    List<Definition> definitions =
        new Tables(session).plan(project).stream().map(Plan::definition).toList();
    Project ready = ReadyMarts.of(session, project, definitions, lack -> {});
    boolean waits = ready.marts().stream().noneMatch(query -> query.name().equals(mart));
    return new Marts(session).explain(waits ? project : ready, definitions, mart);
  }
}
