package dev.sluice.builder.mart.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Finds the cheapest plans that are right for a query. */
public final class Planner {
  private final Catalog catalog;
  private final List<Stage> stages = new ArrayList<>();
  private final Map<String, Catalog.Table> parts = new HashMap<>();

  private Planner(Catalog catalog) {
    this.catalog = catalog;
  }

  /**
   * Returns a query's stages, each after those that it reads, and its own last.
   *
   * @param query as {@code pg_get_viewdef} prints it; its functions give the same results for the
   *     same arguments
   * @param aggregates the names of its aggregate and window functions
   * @throws Unproven if it has to be recomputed
   */
  public static List<Stage> plan(String query, Set<String> aggregates, Catalog catalog) {
    Planner planner = new Planner(catalog);
    planner.add(0, new QueryReader(query, aggregates, catalog, planner::part).read());
    return List.copyOf(planner.stages);
  }

  private Catalog.Table part(Source.Derived query) {
    return parts.computeIfAbsent(
        query.sql(),
        sql -> {
          int number = stages.size() + 1;
          Catalog.Table table = catalog.part(number, sql);
          add(number, query);
          return table;
        });
  }

  private void add(int number, Source.Derived query) {
    BiFunction<Plan, List<Integer>, Stage> stage =
        (plan, unsteady) ->
            new Stage(number, query.sql(), plan, query.tables().distinct().toList(), unsteady);
    Stage chosen =
        query.isRowByRow()
            ? stage.apply(new Projection(query), List.of())
            : grouped(query.branches().get(0), stage);
    catalog
        .refusal(chosen)
        .ifPresent(
            cause -> {
              throw new Unproven("a part that cannot be applied to changes alone (" + cause + ")");
            });
    stages.add(chosen);
  }

  private Stage grouped(Select select, BiFunction<Plan, List<Integer>, Stage> stage) {
    Function<Sql, String> types =
        expression ->
            catalog.type(select.rows(expression.toString(), "true") + grouping(select, expression));
    Determinism determinism = new Determinism(select, types);
    List<Call> windows = select.calls().stream().filter(call -> !call.over().isEmpty()).toList();
    List<Sql> keys = keys(select, windows, determinism);
    Groups groups = new Groups(select, keys, keys.stream().map(determinism::spelling).toList());
    List<Integer> unsteady = determinism.unsteady(groups);
    String cause;
    if (!windows.isEmpty()) {
      cause = "the window function " + windows.get(0).name();
    } else if (!select.distinctOn().isEmpty()) {
      cause = "DISTINCT ON";
    } else {
      try {
        Stage summary = stage.apply(new Summary(select, groups, types), unsteady);
        if (catalog.refusal(summary).isEmpty()) {
          return summary;
        }
        cause = "a value that does not follow from running totals";
      } catch (Unproven e) {
        cause = e.construct();
      }
    }
    if (keys.isEmpty()) {
      throw new Unproven(cause + " without GROUP BY");
    }
    return stage.apply(new Regrouping(select, groups, cause), unsteady);
  }

  /** The argument of a window function may be made of aggregates and keys. */
  private static String grouping(Select select, Sql expression) {
    boolean aggregated = select.calls().stream().anyMatch(call -> expression.contains(call.text()));
    return aggregated && !select.groups().isEmpty() ? " GROUP BY " + Sql.list(select.groups()) : "";
  }

  /** Returns the expressions that divide the joined rows into groups which yield rows apart. */
  private static List<Sql> keys(Select select, List<Call> windows, Determinism determinism) {
    if (select.distinct()) {
      return select.outputs().stream().map(Sql::bare).toList();
    }
    if (!select.distinctOn().isEmpty()) {
      if (select.isGrouped() || !windows.isEmpty()) {
        throw new Unproven("DISTINCT ON together with an aggregate or a window");
      }
      return select.distinctOn();
    }
    if (windows.isEmpty()) {
      return select.groups();
    }
    List<Sql> shared =
        new ArrayList<>(
            select.isGrouped() ? select.groups() : determinism.partition(windows.get(0)));
    windows.forEach(call -> shared.retainAll(determinism.partition(call)));
    if (shared.isEmpty()) {
      throw new Unproven(
          windows.size() == 1
              ? "a window without PARTITION BY"
              : "windows that share no PARTITION BY");
    }
    return shared;
  }
}
