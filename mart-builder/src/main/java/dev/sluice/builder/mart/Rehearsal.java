package dev.sluice.builder.mart;

import dev.sluice.builder.table.DatasetObjects;
import dev.sluice.builder.table.Ownership;
import dev.sluice.builder.table.SnapshotTable;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.LedgerSchema;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.Project;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Tries a project's marts on temporary stand-ins. The caller rolls its transaction back. */
final class Rehearsal {
  private final Session session;
  private final Project project;
  private final List<Definition> definitions;
  private final Declaration declaration;

  Rehearsal(Session session, Project project, List<Definition> definitions) {
    this.session = session;
    this.project = project;
    this.definitions = definitions;
    declaration = new Declaration(session, project);
  }

  /** Returns what declaring the marts would do. */
  List<String> changes() {
    Map<String, Mart> stored = stored();
    List<String> changes = declaration.retirements(stored);
    Retention retention = new Retention(project);
    run(
        (query, analysis) -> {
          MartTable table = new MartTable(session, query.name());
          if (!table.exists()
              || !declaration.agrees(stored, query)
              || !table.has(analysis.columns())) {
            changes.add(Declaration.describe(stored, query));
          }
          retention.note(query.name(), analysis.relations());
        });
    changes.addAll(retention.describe());
    return changes;
  }

  /** Returns the strategy that a mart has, or would get if the marts were declared. */
  Strategy strategy(String mart) {
    Map<String, Mart> stored = stored();
    if (stored.containsKey(mart) && declaration.isInForce()) {
      return stored.get(mart).strategy();
    }
    List<Strategy> chosen = new ArrayList<>();
    run(
        (query, analysis) -> {
          if (query.name().equals(mart)) {
            chosen.add(
                new Strategist(session, analysis, definitions, Workings.standIns(session, mart))
                    .choose());
          }
        });
    return chosen.get(0);
  }

  private Map<String, Mart> stored() {
    return LedgerSchema.isCurrent(session) ? new MartLedger(session).all() : Map.of();
  }

  private void run(BiConsumer<QueryText, Analysis> step) {
    Set<String> relations = new HashSet<>();
    Set<String> functions = new HashSet<>();
    for (Definition definition : definitions) {
      DatasetObjects.createStandIns(session, definition);
      relations.add(definition.dataset());
      if (definition.mode() != Mode.APPEND) {
        relations.add(definition.dataset() + "_history");
        functions.add(definition.dataset() + "_as_of");
      }
      if (project.dataset(definition.dataset()).snapshots().isPresent()) {
        new SnapshotTable(session, definition).createStandIn();
        relations.add(definition.dataset() + "_snapshot");
      }
    }
    Analyzer analyzer = declaration.analyzer(definitions);
    declaration.inOrder(
        query -> analyzer.analyze(query.redirect(session.names().project(), relations, functions)),
        (query, analysis) -> {
          if (!relations.add(query.name())) {
            throw Ownership.MART.taken(session.names().table(query.name()), query.name());
          }
          step.accept(query, analysis);
          new MartTable(session, query.name()).createStandIn(analysis.columns());
        });
  }
}
