package dev.sluice.builder.mart;

import dev.sluice.builder.table.DatasetObjects;
import dev.sluice.builder.table.Ownership;
import dev.sluice.builder.table.SchemaChange;
import dev.sluice.builder.table.SnapshotTable;
import dev.sluice.builder.table.TableColumn;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.LedgerSchema;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.Project;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Compares a project's marts with the ledger's, and builds or rehearses what differs. */
final class Declaration {
  private final Session session;
  private final MartLedger ledger;
  private final List<QueryText> queries;
  private final List<String> names;
  private final String zone;
  private final Project project;

  Declaration(Session session, Project project) {
    this.session = session;
    this.project = project;
    this.ledger = new MartLedger(session);
    this.queries = project.marts().stream().map(QueryText::new).toList();
    this.names = queries.stream().map(QueryText::name).toList();
    this.zone = Database.postgresZone(project.timeZone());
  }

  boolean isInForce() {
    Map<String, Mart> stored = ledger.all();
    return stored.size() == queries.size()
        && queries.stream().allMatch(query -> agrees(stored, query));
  }

  /** Builds what differs. The caller's transaction holds the marts' lock. */
  List<String> apply() {
    Map<String, Mart> stored = ledger.all();
    List<String> changes = retirements(stored);
    stored.keySet().stream().filter(name -> !names.contains(name)).forEach(ledger::remove);
    Analyzer analyzer =
        new Analyzer(
            session,
            new Datasets(session).all().stream().map(Datasets.Entry::name).toList(),
            names);
    Refresh refresh = new Refresh(session, Set.of());
    return inOrder(
        changes,
        analyzer::analyze,
        (query, analysis) -> {
          Optional<Mart> before = Optional.ofNullable(stored.get(query.name()));
          Mart mart =
              new Mart(
                  query.name(),
                  query.statement(),
                  zone,
                  analysis,
                  false,
                  before.flatMap(Mart::staleCause));
          boolean due = !agrees(stored, query) || !before.orElseThrow().analysis().equals(analysis);
          if (due) {
            changes.add(describe(stored, query));
          }
          build(mart, due, refresh)
              .forEach(
                  lost ->
                      changes.add(
                          "mart " + mart.name() + ": " + lost + " dropped with its column"));
          if (due) {
            refresh
                .staleCause(mart.name())
                .ifPresent(cause -> changes.add("mart " + mart.name() + " is stale: " + cause));
          }
        });
  }

  /** Tries the queries on temporary stand-ins. The caller rolls its transaction back. */
  List<String> rehearse(List<Definition> definitions) {
    Map<String, Mart> stored = LedgerSchema.isCurrent(session) ? ledger.all() : Map.of();
    List<String> changes = retirements(stored);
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
    Retention retention = new Retention(project);
    Analyzer analyzer =
        new Analyzer(session, definitions.stream().map(Definition::dataset).toList(), names);
    inOrder(
        changes,
        query -> analyzer.analyze(query.redirect(session.names().project(), relations, functions)),
        (query, analysis) -> {
          MartTable table = new MartTable(session, query.name());
          if (!relations.add(query.name())) {
            throw Ownership.MART.taken(session.names().table(query.name()), query.name());
          }
          if (!table.exists() || !agrees(stored, query) || !table.has(analysis.columns())) {
            changes.add(describe(stored, query));
          }
          table.createStandIn(analysis.columns());
          retention.note(query.name(), analysis.relations());
        });
    changes.addAll(retention.describe());
    return changes;
  }

  private List<String> inOrder(
      List<String> changes,
      Function<QueryText, Analysis> analyzer,
      BiConsumer<QueryText, Analysis> step) {
    return QuerySettings.within(
        session,
        zone,
        () -> {
          new BuildOrder(queries)
              .forEach(
                  analyzer,
                  (query, analysis) -> {
                    try {
                      step.accept(query, analysis);
                    } catch (PostgresException e) {
                      throw SchemaChange.refusal("build marts/" + query.name() + ".sql", e);
                    }
                  });
          return changes;
        });
  }

  /** Returns the users' objects that went with a column. */
  private List<String> build(Mart mart, boolean due, Refresh refresh) {
    MartTable table = new MartTable(session, mart.name());
    List<TableColumn> columns = mart.analysis().columns();
    if (!table.exists()) {
      table.create(columns);
    } else if (!table.has(columns)) {
      refresh.gatherStatistics(mart);
      List<String> lost = table.reshape(mart);
      ledger.save(mart);
      refresh.rebuilt(mart);
      return lost;
    }
    ledger.save(mart);
    refresh.visit(mart, due);
    return List.of();
  }

  private boolean agrees(Map<String, Mart> stored, QueryText query) {
    Mart mart = stored.get(query.name());
    return mart != null && mart.agreesWith(query, zone);
  }

  private List<String> retirements(Map<String, Mart> stored) {
    return stored.keySet().stream()
        .filter(name -> !names.contains(name))
        .map(name -> "mart " + name + ": no longer maintained; its table stays")
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static String describe(Map<String, Mart> stored, QueryText query) {
    return "mart " + query.name() + (stored.containsKey(query.name()) ? ": rebuilt" : ": built");
  }
}
