package dev.sluice.builder.mart;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sluice.builder.mart.plan.Catalog;
import dev.sluice.builder.mart.plan.Planner;
import dev.sluice.builder.mart.plan.Stage;
import dev.sluice.builder.mart.plan.Types;
import dev.sluice.builder.mart.plan.Unproven;
import dev.sluice.builder.mart.plan.Way;
import dev.sluice.builder.table.TableColumn;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Mode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses one mart's strategy, and answers the planner's questions. It leaves nothing behind. */
final class Strategist implements Catalog {
  private static final String PROBE = "pg_temp.sluice_probe";

  private final Session session;
  private final Analysis analysis;
  private final Map<String, Definition> datasets;
  private final Workings workings;
  private final Map<String, Table> tables = new TreeMap<>();
  private final Map<String, String> answers = new TreeMap<>();

  private record Relation(String name, String qualified, boolean view) {}

  Strategist(Session session, Analysis analysis, List<Definition> datasets, Workings workings) {
    this.session = session;
    this.analysis = analysis;
    this.datasets = datasets.stream().collect(toMap(Definition::dataset, dataset -> dataset));
    this.workings = workings;
  }

  Strategy choose() {
    if (analysis.opaque().isPresent()) {
      return Strategy.replace(
          "the function "
              + analysis.opaque().get()
              + ", whose value is not known to follow from its arguments alone");
    }
    if (analysis.clock()) {
      return Strategy.replace("a value that depends on the clock, the session or chance");
    }
    try {
      List<Stage> stages =
          session.tentatively(
              () -> Planner.plan(analysis.resolved(), Set.copyOf(analysis.aggregates()), this));
      if (analysis.untracked()) {
        throw new Unproven("an input that changes without Sluice's knowledge");
      }
      requireFindable(analysis.columns());
      return strategy(stages);
    } catch (Unproven e) {
      return Strategy.replace(e.construct());
    }
  }

  @Override
  public Table table(String name) {
    return tables.computeIfAbsent(name, this::describe);
  }

  @Override
  public Table part(int stage, String query) {
    String table = workings.rows(stage);
    asking(
        () ->
            session.atomically(
                () ->
                    session.execute("CREATE TABLE %s AS %s WITH NO DATA".formatted(table, query))));
    requireFindable(TableColumn.of(session, table));
    Table part = new Table(table, table, List.of(table), columns(table), List.of(), List.of());
    tables.put(Strategy.partKey(stage), part);
    return part;
  }

  @Override
  public String type(String query) {
    Supplier<String> probe =
        () -> {
          session.execute("CREATE VIEW " + PROBE + " (value) AS " + query);
          return TableColumn.of(session, PROBE).get(0).type();
        };
    return answers.computeIfAbsent(
        Names.digest(query), unasked -> asking(() -> session.tentatively(probe)));
  }

  @Override
  public Optional<String> refusal(Stage stage) {
    return Optional.of(
            answers.computeIfAbsent(
                Strategy.refusalKey(stage), unasked -> Trial.refusal(session, stage).orElse("")))
        .filter(cause -> !cause.isEmpty());
  }

  private Strategy strategy(List<Stage> stages) {
    Way way =
        stages.stream()
            .map(stage -> stage.plan().way())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    String reason =
        stages.stream()
            .map(
                stage ->
                    (stage.isLast()
                            ? stages.size() == 1 ? "" : "The query reads that. "
                            : "A subquery is kept in a table of its own. ")
                        + stage.plan().reason())
            .collect(joining("\n"));
    List<String> follows =
        tables.values().stream()
            .filter(table -> !table.relation().equals(table.sql()))
            .map(Table::relation)
            .distinct()
            .sorted()
            .toList();
    return new Strategy(way, reason, follows, tables, answers, Strategy.layout(stages));
  }

  private Table describe(String name) {
    Supplier<Unproven> untracked =
        () -> new Unproven(name + ", which is not a dataset, its history, its snapshots or a mart");
    Relation relation =
        session
            .first(
                """
                SELECT relname, format('%s.%I', relnamespace::regnamespace, relname), relkind = 'v' FROM pg_class
                WHERE oid = to_regclass(?) AND relnamespace IN (to_regnamespace(?), pg_my_temp_schema())""",
                row -> new Relation(row.getString(1), row.getString(2), row.getBoolean(3)),
                name,
                Names.quote(session.names().project()))
            .orElseThrow(untracked);
    List<String> storage = new ArrayList<>(List.of(relation.qualified()));
    Definition owner = datasets.get(relation.name().replaceFirst("_(history|snapshot)$", ""));
    if (analysis.inputs().contains(relation.name())) {
      return describe(
          relation, storage, Optional.ofNullable(datasets.get(relation.name())), List.of());
    }
    if (owner == null
        || owner.mode() == Mode.APPEND
        || !analysis.inputs().contains(owner.dataset())) {
      throw untracked.get();
    }
    if (relation.name().endsWith("_history")) {
      storage =
          List.of(session.names().table(owner.dataset()), session.names().closed(owner.dataset()));
      return describe(relation, storage, Optional.of(owner), List.of("_valid_from"));
    }
    if (relation.view()) {
      throw untracked.get();
    }
    return describe(relation, storage, Optional.of(owner), List.of("snapshot_date"));
  }

  /** Takes the columns that tell the rows of one of the dataset's keys apart. */
  private Table describe(
      Relation relation, List<String> storage, Optional<Definition> dataset, List<String> moreKey) {
    List<Column> columns = columns(relation.qualified());
    if (dataset.isEmpty()) {
      return new Table(
          relation.name(), relation.qualified(), storage, columns, List.of(), List.of());
    }
    List<String> written = new ArrayList<>(List.of("_valid_from", "_delivery"));
    written.addAll(relation.view() ? List.of("_valid_to") : moreKey);
    written.addAll(spelled(dataset.get().fields().stream().map(Definition.Field::name)));
    List<String> key =
        new ArrayList<>(spelled(dataset.get().keyFields().stream().map(Definition.Field::name)));
    if (!key.isEmpty()) {
      key.addAll(moreKey);
    }
    List<String> foreign =
        columns.stream().map(Column::name).filter(column -> !written.contains(column)).toList();
    return new Table(relation.name(), relation.qualified(), storage, columns, key, foreign);
  }

  private List<Column> columns(String table) {
    List<TableColumn> columns = TableColumn.of(session, table);
    List<String> names = spelled(columns.stream().map(TableColumn::name));
    return IntStream.range(0, columns.size())
        .mapToObj(i -> new Column(names.get(i), columns.get(i).type()))
        .toList();
  }

  private List<String> spelled(Stream<String> names) {
    return session.query(
        "SELECT quote_ident(unnest(?::text[]))",
        row -> row.getString(1),
        (Object) names.toArray(String[]::new));
  }

  private static void requireFindable(List<TableColumn> columns) {
    if (columns.stream().noneMatch(column -> Types.isHashable(column.type()))) {
      throw new Unproven("no column of a type by which its rows can be found");
    }
  }

  private static <T> T asking(Supplier<T> work) {
    try {
      return work.get();
    } catch (PostgresException e) {
      if (!e.refused()) {
        throw e;
      }
      throw new Unproven("a part that cannot be applied to changes alone (" + e.getMessage() + ")");
    }
  }
}
