package dev.sluice.builder.mart.plan;

import static java.util.stream.Collectors.joining;

import dev.sluice.builder.mart.plan.Totals.Loss;
import dev.sluice.builder.mart.plan.Totals.Total;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/** The delta way for aggregates: the state holds running totals, and the mart follows from it. */
final class Summary implements Plan {
  private static final String UNSEATED = "\"#unseated\"";

  private final Select select;
  private final Groups groups;
  private final Totals totals = new Totals();

  /** What stands in the state for each aggregate and key. */
  private final Map<Sql, String> substitutes = new LinkedHashMap<>();

  Summary(Select select, Groups groups, Function<Sql, String> types) {
    this.select = select;
    this.groups = groups;
    if (!groups.spellings().stream().allMatch(Groups.AS_IT_IS::equals)) {
      throw new Unproven("groups by a number whose equal values can print differently");
    }
    select.calls().forEach(call -> substitutes.put(call.text(), totals.add(call, types)));
    for (int i = 0; i < groups.keys().size(); i++) {
      substitutes.put(groups.keys().get(i), groups.columns().get(i));
    }
  }

  @Override
  public Way way() {
    return Way.DELTA;
  }

  @Override
  public String reason() {
    return "Its groups follow from running totals, to which just the changed rows are applied."
        + (totals.losses().isEmpty() ? "" : " A group that loses its min or max is read again.");
  }

  @Override
  public List<Lookup> lookups() {
    return select.joinLookups().distinct().toList();
  }

  @Override
  public List<Lookup> rareLookups() {
    return totals.losses().isEmpty() ? List.of() : groups.lookups().distinct().toList();
  }

  @Override
  public Optional<State> state(String table) {
    return Optional.of(new State(query("true"), result(table, "")));
  }

  @Override
  public Optional<Update> update(Workspace workspace, String state) {
    Stream<String> aggregates =
        Stream.concat(
            totals.all().stream().map(total -> total.ofChanges() + " AS " + total.name()),
            totals.losses().stream().map(loss -> loss.ofChanges() + " AS " + loss.name()));
    Optional<String> changes =
        new Signed(workspace).rows(select, inputs()).map(rows -> byPart(aggregates, rows));
    Optional<List<String>> steps =
        totals.losses().isEmpty()
            ? changes.map(query -> add(state, query))
            : changes.flatMap(workspace::store).map(table -> addOrReread(workspace, state, table));
    return steps.map(
        found ->
            new Update(
                found,
                "(%s) UNION ALL (%s)"
                    .formatted(result(Groups.GONE, ", -1"), result(Groups.COME, ", 1"))));
  }

  private List<String> add(String state, String query) {
    String changes = "\"#changed\"";
    List<String> steps = new ArrayList<>(List.of(changes + " AS (" + query + ")"));
    steps.addAll(Groups.replace(state, changes, List.of(merge(Groups.GONE, changes))));
    return steps;
  }

  private List<String> addOrReread(Workspace workspace, String state, String changes) {
    Optional<String> unseated =
        workspace.store(
            "SELECT DISTINCT %s FROM (%s) merged WHERE %s"
                .formatted(Sql.list(identity()), merge(state, changes), UNSEATED));
    String merged =
        "SELECT %s, %s FROM (%s) merged"
            .formatted(
                partIdentity(),
                totals.all().stream().map(Total::name).collect(joining(", ")),
                merge(Groups.GONE, changes));
    if (unseated.isEmpty()) {
      return Groups.replace(state, changes, List.of(merged));
    }
    workspace.expectRareLookups();
    List<String> queries =
        new ArrayList<>(
            List.of(
                "%s WHERE NOT EXISTS (SELECT FROM %s WHERE %s = merged.%3$s)"
                    .formatted(merged, unseated.get(), GROUP)));
    groups.restrictions(unseated.get()).forEach(restriction -> queries.add(query(restriction)));
    return Groups.replace(state, changes, queries);
  }

  /**
   * Adds the changes to the parts that they touch. An extreme holds unless that very value goes.
   */
  private String merge(String held, String changes) {
    List<String> merged = new ArrayList<>();
    totals
        .all()
        .forEach(total -> merged.add("%s(%s) AS %2$s".formatted(total.merge(), total.name())));
    totals.losses().stream()
        .map(Summary::unseats)
        .reduce((a, b) -> a + " OR " + b)
        .ifPresent(any -> merged.add(any + " AS " + UNSEATED));
    return "SELECT %s, %s FROM (TABLE %s UNION ALL SELECT *%s FROM %s%s) parts GROUP BY %1$s HAVING sum(%s) <> 0"
        .formatted(
            partIdentity(),
            Sql.list(merged),
            changes,
            ", NULL".repeat(totals.losses().size()),
            held,
            held.equals(Groups.GONE) ? "" : " WHERE " + Groups.among(changes),
            Totals.ROWS);
  }

  private static String unseats(Loss loss) {
    return "%s(%s) = %1$s(%s)"
        .formatted(loss.extreme().merge(), loss.name(), loss.extreme().name());
  }

  private String query(String restriction) {
    return byPart(
        totals.all().stream().map(total -> total.ofRows() + " AS " + total.name()),
        select.rows(inputs(), restriction));
  }

  private String inputs() {
    List<String> inputs = new ArrayList<>();
    totals.arguments().forEach((value, name) -> inputs.add(value + " AS " + name));
    if (!groups.keys().isEmpty()) {
      inputs.add(Select.named(groups.keys(), groups.columns()));
    }
    return Sql.list(inputs);
  }

  private String byPart(Stream<String> aggregates, String rows) {
    List<String> list = new ArrayList<>(List.of(groups.digest(groups.columns()) + " AS " + GROUP));
    list.addAll(groups.columns());
    totals.parts().forEach((name, value) -> list.add(value + " AS " + name));
    aggregates.forEach(list::add);
    return "SELECT %s FROM (%s) joined%s HAVING count(*) > 0"
        .formatted(
            Sql.list(list),
            rows,
            groupBy(
                Stream.concat(groups.columns().stream(), totals.parts().keySet().stream())
                    .toList()));
  }

  private List<String> identity() {
    return Stream.concat(Stream.of(GROUP), groups.columns().stream()).toList();
  }

  private String partIdentity() {
    return Stream.concat(identity().stream(), totals.parts().keySet().stream())
        .collect(joining(", "));
  }

  private String result(String state, String more) {
    return "SELECT %s%s FROM %s%s HAVING %s"
        .formatted(
            select.outputs().stream().map(this::substitute).collect(joining(", ")),
            more,
            state,
            groupBy(groups.columns()),
            select.having().isEmpty() ? "true" : substitute(select.having()));
  }

  private static String groupBy(List<String> columns) {
    return " GROUP BY " + (columns.isEmpty() ? "()" : Sql.list(columns));
  }

  private String substitute(Sql expression) {
    StringJoiner result = new StringJoiner(" ");
    int i = 0;
    while (i < expression.size()) {
      String token = expression.at(i);
      int end = endOfKnown(expression, i);
      if (end > i) {
        result.add("(" + substitutes.get(expression.slice(i, end)) + ")");
      } else if (Sql.isGroup(token)) {
        result.add(
            token.charAt(0) + substitute(expression.inside(i)) + token.charAt(token.length() - 1));
      } else {
        result.add(token);
      }
      i = Math.max(end, i + 1);
    }
    return result.toString();
  }

  /** Finds the longest aggregate or key at an index. A type or function may have a key's name. */
  private int endOfKnown(Sql expression, int start) {
    if (expression.at(start - 1).equals("::") || expression.at(start - 1).equals(".")) {
      return start;
    }
    int end = expression.size();
    while (end > start
        && !(substitutes.containsKey(expression.slice(start, end))
            && !expression.at(end).startsWith("(")
            && !expression.at(end).equals("::"))) {
      end--;
    }
    return end;
  }
}
