package dev.sluice.builder.mart.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The clauses of one SELECT. Those that it lacks are empty, or {@code true}.
 *
 * @param distinct whether it has DISTINCT without ON
 */
record Select(
    boolean distinct,
    List<Sql> distinctOn,
    List<Sql> outputs,
    List<Join> joins,
    Sql where,
    List<Sql> groups,
    Sql having,
    Sql windows,
    Sql order,
    List<Call> calls) {
  /** Returns a SELECT of some of a source's columns, and no more. */
  static Select of(boolean distinct, Source source, List<String> columns) {
    String alias = "\"#whole\"";
    return new Select(
        distinct,
        List.of(),
        columns.stream().map(column -> Sql.of(alias + "." + column)).toList(),
        List.of(new Join(source, alias, false, Sql.TRUE)),
        Sql.TRUE,
        List.of(),
        Sql.NONE,
        Sql.NONE,
        Sql.NONE,
        List.of());
  }

  /** Returns a select list. */
  static String named(List<?> values, List<String> names) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> values.get(i) + " AS " + names.get(i))
        .collect(joining(", "));
  }

  /** Returns a query over the joined and filtered rows that meet one more condition. */
  String rows(String list, String condition) {
    String from = "";
    for (Join join : joins) {
      from = join.append(from);
    }
    return "SELECT %s FROM %s WHERE %s AND %s".formatted(list, from, where, condition);
  }

  /** Like {@link #rows}, with all the other clauses. */
  String query(String list, String condition) {
    String quantifier =
        distinct
            ? "DISTINCT "
            : distinctOn.isEmpty() ? "" : "DISTINCT ON (" + Sql.list(distinctOn) + ") ";
    return rows(quantifier + list, condition)
        + (groups.isEmpty() ? "" : " GROUP BY " + Sql.list(groups))
        + (having.isEmpty() ? "" : " HAVING " + having)
        + (windows.isEmpty() ? "" : " WINDOW " + windows)
        + (distinctOn.isEmpty() || order.isEmpty() ? "" : " ORDER BY " + order);
  }

  boolean isGrouped() {
    return !groups.isEmpty()
        || !having.isEmpty()
        || calls.stream().anyMatch(call -> call.over().isEmpty());
  }

  /** Tells whether each row of the result comes from just one joined row. */
  boolean isRowByRow() {
    return !distinct && distinctOn.isEmpty() && !isGrouped() && calls.isEmpty();
  }

  /** Returns where the values of an expression can be looked up. */
  List<Lookup> lookups(Sql expression) {
    String name = expression.bare().toString();
    return joins.stream()
        .filter(join -> joins.size() == 1 || join.owns(name))
        .flatMap(join -> join.source().lookups(Sql.unqualified(name)).stream())
        .toList();
  }

  /** Returns the columns by which the sources are joined, here and in subqueries. */
  Stream<Lookup> joinLookups() {
    Stream<Lookup> equated =
        Stream.concat(joins.stream().map(Join::on), Stream.of(where))
            .flatMap(condition -> condition.conjuncts().stream())
            .map(condition -> condition.split("="))
            .filter(
                sides ->
                    sides.size() == 2
                        && joins.stream().filter(join -> mentions(sides, join)).count() > 1)
            .flatMap(List::stream)
            .flatMap(side -> lookups(side).stream());
    return Stream.concat(equated, joins.stream().flatMap(join -> join.source().joinLookups()));
  }

  private static boolean mentions(List<Sql> sides, Join join) {
    return sides.stream().flatMap(side -> side.words().stream()).anyMatch(join::owns);
  }
}
