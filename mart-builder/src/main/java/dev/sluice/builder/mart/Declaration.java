package dev.sluice.builder.mart;

import dev.sluice.builder.table.SchemaChange;
import dev.sluice.builder.table.TableColumn;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.MartQuery;
import dev.sluice.schemas.project.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Compares a project's marts with the ledger's, and builds what differs. */
final class Declaration {
  private final Session session;
  private final MartLedger ledger;
  private final List<QueryText> queries;
  private final List<String> names;
  private final String zone;

  Declaration(Session session, Project project) {
    this(session, project.marts(), Database.postgresZone(project.timeZone()));
  }

  Declaration(Session session, List<MartQuery> marts, String zone) {
    this.session = session;
    this.ledger = new MartLedger(session);
    this.queries = marts.stream().map(QueryText::new).toList();
    this.names = queries.stream().map(QueryText::name).toList();
    this.zone = zone;
  }

  boolean isInForce() {
    Map<String, Mart> stored = ledger.all();
    return stored.size() == queries.size()
        && queries.stream().allMatch(query -> agrees(stored, query));
  }

  /** Builds what differs. The caller's transaction holds the lock on all marts. */
  List<String> apply() {
    Map<String, Mart> stored = ledger.all();
    List<String> changes = retirements(stored);
    for (String name : stored.keySet()) {
      if (!names.contains(name)) {
        ledger.remove(name);
        new Workings(session, name).drop();
      }
    }
    List<Definition> datasets =
        new Datasets(session).all().stream().map(Datasets.Entry::definition).toList();
    Refresh refresh = new Refresh(session, Set.of(), new Deltas(session), Marts.Pace.DELIVERY);
    inOrder(
        analyzer(datasets)::analyze,
        (query, analysis) -> {
          String name = query.name();
          // Read anew, since an input may just have got other columns.
          Optional<Mart> before = ledger.find(name);
          if (agrees(stored, query)
              && before.orElseThrow().agreesWith(query, zone)
              && before.get().analysis().equals(analysis)) {
            refresh.visit(before.get(), false);
            return;
          }
          Workings workings = new Workings(session, name);
          workings.drop();
          Mart mart =
              new Mart(
                  name,
                  query.statement(),
                  zone,
                  analysis,
                  new Strategist(session, analysis, datasets, workings).choose(),
                  Mart.Standing.unbuilt(before.flatMap(former -> former.standing().staleCause())));
          changes.add(describe(stored, query));
          shape(mart, refresh)
              .forEach(
                  lost -> changes.add("mart " + name + ": " + lost + " dropped with its column"));
          ledger.save(mart);
          refresh.visit(mart, true);
          refresh
              .staleCause(name)
              .ifPresent(cause -> changes.add("mart " + name + " is stale: " + cause));
        });
    return changes;
  }

  Analyzer analyzer(List<Definition> datasets) {
    return new Analyzer(session, datasets.stream().map(Definition::dataset).toList(), names);
  }

  /** Hands each mart to {@code step} after all that it reads. */
  void inOrder(Function<QueryText, Analysis> analyzer, BiConsumer<QueryText, Analysis> step) {
    QuerySettings.within(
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
          return true;
        });
  }

  boolean agrees(Map<String, Mart> stored, QueryText query) {
    Mart mart = stored.get(query.name());
    return mart != null && mart.agreesWith(query, zone);
  }

  List<String> retirements(Map<String, Mart> stored) {
    return stored.keySet().stream()
        .filter(name -> !names.contains(name))
        .map(name -> "mart " + name + ": no longer maintained; its table stays")
        .collect(Collectors.toCollection(ArrayList::new));
  }

  static String describe(Map<String, Mart> stored, QueryText query) {
    return "mart " + query.name() + (stored.containsKey(query.name()) ? ": rebuilt" : ": built");
  }

  /** Gives the mart a table with its query's columns, and returns the users' objects that went. */
  private List<String> shape(Mart mart, Refresh refresh) {
    MartTable table = new MartTable(session, mart.name());
    List<TableColumn> columns = mart.analysis().columns();
    if (!table.exists()) {
      table.create(columns);
    } else if (!table.has(columns)) {
      new InputSizes(session, mart).analyze();
      refresh.refilled(mart);
      return table.reshape(mart);
    }
    return List.of();
  }
}
