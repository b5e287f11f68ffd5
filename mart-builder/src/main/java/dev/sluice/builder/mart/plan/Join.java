package dev.sluice.builder.mart.plan;

import java.util.ArrayList;
import java.util.List;

/** One source of a FROM clause, and how it is joined to all those before it. */
record Join(Source source, String alias, boolean left, Sql on) {
  /** A condition that one of the source's columns equals a value of the sources before it. */
  record Match(String column, Sql value) {}

  /** Returns the FROM clause so far, which may be empty, with these rows in the source's place. */
  String append(String from, String rows, boolean outer) {
    return from.isEmpty()
        ? rows + " " + alias
        : "%s %s JOIN %s %s ON %s".formatted(from, outer ? "LEFT" : "INNER", rows, alias, on);
  }

  String append(String from) {
    return append(from, source.sql(), left);
  }

  /** Returns the matches on columns that can have an index. */
  List<Match> matches() {
    List<Match> matches = new ArrayList<>();
    for (Sql condition : on.conjuncts()) {
      List<Sql> sides = condition.split("=");
      for (int i = 0; sides.size() == 2 && i < 2; i++) {
        Sql own = sides.get(i);
        Sql value = sides.get(1 - i);
        String column = Sql.unqualified(own.toString());
        if (owns(own.at(0))
            && !source.lookups(column).isEmpty()
            && value.words().stream()
                .noneMatch(word -> owns(word) || word.equals("ANY") || word.equals("ALL"))) {
          matches.add(new Match(column, value));
        }
      }
    }
    return matches;
  }

  boolean owns(String column) {
    return column.startsWith(alias + ".");
  }
}
