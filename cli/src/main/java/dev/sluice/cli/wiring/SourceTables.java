package dev.sluice.cli.wiring;

import dev.sluice.builder.mart.ReadyMarts;
import dev.sluice.builder.period.Upkeep;
import dev.sluice.builder.table.Tables;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Locks;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Discoveries;
import dev.sluice.ingest.source.Declarer;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Discovery;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ProjectFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Lets the sources of the ingest service have their tables made by the mart builder. */
final class SourceTables implements Declarer {
  private final Project project;
  private final Database database;
  private final Consumer<String> say;

  /** Takes the project as its folder has it, without discovered datasets. */
  SourceTables(Project project, Database database, Consumer<String> say) {
    this.project = project;
    this.database = database;
    this.say = say;
  }

  @Override
  public List<Dataset> declare(List<Discovery> discoveries) {
    List<Dataset> datasets = new ArrayList<>();
    try (Session session = database.connect()) {
      Locks.holding(
          session, Locks.Purpose.SETUP, () -> datasets.addAll(declare(session, discoveries)));
    }
    return datasets;
  }

  private List<Dataset> declare(Session session, List<Discovery> found) {
    Discoveries ledger = new Discoveries(session);
    List<Discovery> known = ledger.of(project);
    List<Discovery> merged = found.stream().map(each -> each.after(known)).toList();
    List<Discovery> changed = merged.stream().filter(each -> !known.contains(each)).toList();
    if (!changed.isEmpty()) {
      Project whole = project.with(Stream.concat(known.stream(), merged.stream()).toList());
      Project part = whole.withDatasets(changed.stream().map(project.sources()::dataset).toList());
      new Tables(session).declare(part).forEach(say);
      for (Discovery discovery : changed) {
        String name = project.sources().datasetName(discovery);
        ledger.save(name, discovery);
        project
            .sources()
            .unmatchedExclusions(discovery)
            .forEach(field -> say.accept(name + ": the source has no '" + field + "' to exclude"));
      }
      new Upkeep(session, part).declare().forEach(say);
      // A later command may have changed the marts since this process read them.
      ReadyMarts.declare(session, ProjectFolder.withPresentMarts(whole)).forEach(say);
    }
    return merged.stream().map(project.sources()::dataset).toList();
  }
}
