package dev.sluice.builder.mart.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the shape of a query from the text that Postgres prints for it. */
final class QueryReader {

  private static final String[] CLAUSES = {"WHERE", "GROUP", "HAVING", "WINDOW", "ORDER"};
  private static final List<String> REFUSED =
      List.of(
          "LIMIT",
          "OFFSET",
          "FETCH",
          "RECURSIVE",
          "INTERSECT",
          "EXCEPT",
          "LATERAL",
          "VALUES",
          "COLLATE",
          "ROLLUP",
          "CUBE",
          "GROUPING",
          "JSON_ARRAYAGG",
          "JSON_OBJECTAGG");

  private final Catalog catalog;
  private final Set<String> aggregates;
  private final Sql text;
  private final List<String> words;
  private final Function<Source.Derived, Catalog.Table> parts;

  /**
   * Prepares to read a query.
   *
   * @param aggregates the names of the aggregate and window functions that it calls
   * @param parts returns a table that holds the rows of a subquery which groups its rows
   */
  QueryReader(
      String query,
      Set<String> aggregates,
      Catalog catalog,
      Function<Source.Derived, Catalog.Table> parts) {
    this.parts = parts;
    this.catalog = catalog;
    this.aggregates = aggregates;
    text = Sql.of(query);
    words = text.words();
  }

  Source.Derived read() {
    for (String word : words) {
      if (REFUSED.contains(word)) {
        throw new Unproven(word);
      }
      if (Sql.unqualified(word).equals("*")) {
        throw new Unproven("a whole row as a value, " + word);
      }
    }
    return query(text, Map.of());
  }

  private Source.Derived query(Sql sql, Map<String, Source.Derived> outer) {
    Map<String, Source.Derived> ctes = new HashMap<>(outer);
    Sql rest = sql.bare();
    for (String lead = "WITH"; rest.at(0).equals(lead); lead = ",") {
      Sql definition = rest.after("AS");
      int body = (int) definition.tokens().stream().takeWhile(token -> !Sql.isGroup(token)).count();
      ctes.put(rest.at(1), renamed(query(definition.inside(body), ctes), rest.inside(2)));
      rest = definition.from(body + 1);
    }
    return rest.has("UNION") ? union(rest, ctes) : plain(rest, ctes);
  }

  /** Postgres puts parentheses wherever UNION and UNION ALL meet. */
  private Source.Derived union(Sql sql, Map<String, Source.Derived> ctes) {
    List<Source.Derived> queries =
        sql.before("ORDER").split("UNION").stream()
            .map(part -> query(part.from(part.at(0).equals("ALL") ? 1 : 0), ctes))
            .toList();
    Source.Derived all =
        new Source.Derived(
            queries.stream()
                .flatMap(
                    query ->
                        query.isRowByRow()
                            ? query.branches().stream()
                            : Stream.of(Select.of(false, source(query), query.columns())))
                .toList(),
            queries.get(0).columns());
    return sql.after("UNION").at(0).equals("ALL") ? all : distinct(all);
  }

  private Source.Derived plain(Sql sql, Map<String, Source.Derived> ctes) {
    boolean distinctOn = sql.at(1).equals("DISTINCT") && sql.at(2).equals("ON");
    boolean distinct = sql.at(1).equals("DISTINCT") && !distinctOn;
    Sql list = sql.from(distinctOn ? 4 : distinct ? 2 : 1).before("FROM");
    List<Sql> outputs = list.split(",");
    // Only the first part of a UNION has to name its columns.
    List<String> columns =
        IntStream.range(0, outputs.size()).mapToObj(i -> name(outputs.get(i), i)).toList();
    boolean afterCalls =
        distinct && (sql.has("GROUP") || sql.has("HAVING") || !Call.in(list, aggregates).isEmpty());
    Source.Derived query =
        new Source.Derived(
            List.of(
                select(
                    sql,
                    distinct && !afterCalls,
                    distinctOn ? sql.inside(3) : Sql.NONE,
                    list,
                    ctes)),
            columns);
    return afterCalls ? distinct(query) : query;
  }

  private static String name(Sql output, int position) {
    String name =
        output.size() == 1 || output.has("AS") ? Sql.unqualified(output.at(output.size() - 1)) : "";
    return name.isEmpty() ? "\"#column" + position + "\"" : name;
  }

  private Source.Derived distinct(Source.Derived query) {
    return new Source.Derived(
        List.of(Select.of(true, source(query), query.columns())), query.columns());
  }

  /** A subquery whose rows do not follow one by one from its sources' is kept in a table. */
  private Source source(Source.Derived query) {
    return query.isRowByRow() ? query : new Source.Stored(parts.apply(query), query.columns());
  }

  private Select select(
      Sql sql, boolean distinct, Sql distinctOn, Sql list, Map<String, Source.Derived> ctes) {
    Sql clauses = sql.after("FROM");
    if (!sql.at(0).equals("SELECT") || clauses.isEmpty()) {
      throw new Unproven("a SELECT without FROM");
    }
    if (clauses.has("FOR")) {
      throw new Unproven("a locking clause");
    }
    Sql from = clauses.before(CLAUSES);
    Sql rest = clauses.from(from.size());
    Sql expressions = Sql.of(distinctOn + " " + list + " " + rest);
    refuseSubqueries(expressions);
    return new Select(
        distinct,
        distinctOn.split(",").stream().map(Sql::bare).toList(),
        list.split(",").stream().map(output -> output.before("AS")).toList(),
        from.split(",").stream().flatMap(item -> joins(item, ctes).stream()).toList(),
        rest.has("WHERE") ? rest.after("WHERE").before(CLAUSES) : Sql.TRUE,
        rest.after("GROUP").from(1).before(CLAUSES).split(",").stream().map(Sql::bare).toList(),
        rest.after("HAVING").before("WINDOW", "ORDER"),
        rest.after("WINDOW").before("ORDER"),
        rest.after("ORDER").from(1),
        Call.in(expressions, aggregates));
  }

  private List<Join> joins(Sql item, Map<String, Source.Derived> ctes) {
    if (item.size() > 1 || !Sql.isGroup(item.at(0))) {
      return List.of(single(item, ctes));
    }
    Sql join = item.bare();
    if (join.has("FULL")) {
      throw new Unproven("FULL JOIN");
    }
    List<Join> first = joins(join.before("LEFT", "RIGHT", "CROSS", "JOIN"), ctes);
    List<Join> second = joins(join.after("JOIN").before("ON", "USING"), ctes);
    List<Join> before = new ArrayList<>(join.has("RIGHT") ? second : first);
    List<Join> added = join.has("RIGHT") ? first : second;
    if (added.size() > 1) {
      throw new Unproven("a nested join; make that a CTE");
    }
    Join last = added.get(0);
    Sql on =
        join.has("USING")
            ? using(join.after("USING"), before, last)
            : join.has("ON") ? join.after("ON") : Sql.TRUE;
    refuseSubqueries(on);
    Join joined = new Join(last.source(), last.alias(), join.has("LEFT") || join.has("RIGHT"), on);
    if (joined.left() && joined.matches().isEmpty()) {
      throw new Unproven("an outer join without an equality on a plain column of " + last.alias());
    }
    before.add(joined);
    return before;
  }

  private static Sql using(Sql columns, List<Join> before, Join last) {
    StringJoiner on = new StringJoiner(" AND ", "(", ")");
    for (Sql column : columns.inside(0).split(",")) {
      Join owner =
          before.stream()
              .filter(join -> join.source().columns().contains(column.toString()))
              .findFirst()
              .orElseThrow(() -> new Unproven("USING on the renamed column " + column));
      on.add("(%s.%s = %s.%2$s)".formatted(owner.alias(), column, last.alias()));
    }
    return Sql.of(on.toString());
  }

  private Join single(Sql item, Map<String, Source.Derived> ctes) {
    String name = item.at(0);
    Source.Derived derived = Sql.isGroup(name) ? query(item.inside(0), ctes) : ctes.get(name);
    if (derived == null && (item.size() > 2 || Sql.isGroup(item.at(1)) || name.equals("ONLY"))) {
      throw new Unproven("a function or other construct in FROM, " + item.readable());
    }
    Source source = derived == null ? stored(name) : source(renamed(derived, item.inside(2)));
    return new Join(source, item.size() > 1 ? item.at(1) : Sql.unqualified(name), false, Sql.TRUE);
  }

  private Source stored(String name) {
    Catalog.Table table = catalog.table(name);
    for (String column : table.foreign()) {
      if (isNamed(column)) {
        throw new Unproven(
            "the column %s of %s, which Sluice does not write".formatted(column, table.relation()));
      }
    }
    return new Source.Stored(
        table, table.columns().stream().map(Catalog.Column::name).filter(this::isNamed).toList());
  }

  private boolean isNamed(String column) {
    return words.stream().map(Sql::unqualified).anyMatch(column::equals);
  }

  private static Source.Derived renamed(Source.Derived query, Sql names) {
    List<String> columns = new ArrayList<>(query.columns());
    List<Sql> given = names.split(",");
    for (int i = 0; i < given.size(); i++) {
      columns.set(i, given.get(i).toString());
    }
    return new Source.Derived(query.branches(), columns);
  }

  private static void refuseSubqueries(Sql expressions) {
    if (expressions.words().contains("SELECT")) {
      throw new Unproven("a subquery outside FROM");
    }
  }
}
