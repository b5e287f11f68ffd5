package dev.sluice.builder.mart.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A call of an aggregate or window function.
 *
 * @param text all of it, with its clauses
 * @param order its ORDER BY list, which may be WITHIN GROUP
 * @param filter the condition of its FILTER
 * @param over the name of its window, or the window in parentheses
 */
record Call(
    Sql text, String name, boolean distinct, List<Sql> arguments, Sql order, Sql filter, Sql over) {
  /** Returns the calls of the named functions at any depth. */
  static List<Call> in(Sql sql, Set<String> functions) {
    List<Call> calls = new ArrayList<>();
    for (int i = 0; i < sql.size(); i++) {
      if (functions.contains(Sql.unqualified(sql.at(i))) && Sql.isGroup(sql.at(i + 1))) {
        calls.add(read(sql.from(i)));
      } else if (Sql.isGroup(sql.at(i))) {
        calls.addAll(in(sql.inside(i), functions));
      }
    }
    return calls;
  }

  private static Call read(Sql sql) {
    Sql inside = sql.inside(1);
    boolean distinct = inside.at(0).equals("DISTINCT");
    int end = sql.at(2).equals("WITHIN") ? 5 : 2;
    Sql filter = Sql.NONE;
    if (sql.at(end).equals("FILTER")) {
      filter = sql.inside(end + 1).from(1);
      end += 2;
    }
    Sql over = sql.at(end).equals("OVER") ? sql.slice(end + 1, end + 2) : Sql.NONE;
    return new Call(
        sql.slice(0, over.isEmpty() ? end : end + 2),
        sql.at(0),
        distinct,
        inside.from(distinct ? 1 : 0).before("ORDER").split(","),
        (sql.at(2).equals("WITHIN") ? sql.inside(4) : inside).after("ORDER").from(1),
        filter,
        over);
  }
}
