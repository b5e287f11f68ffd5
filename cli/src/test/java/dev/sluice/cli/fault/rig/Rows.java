package dev.sluice.cli.fault.rig;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Session;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Rows as text, as Postgres prints a record. */
final class Rows {
  private Rows() {}

  static String of(Object... cells) {
    return Arrays.stream(cells)
        .map(cell -> Objects.toString(cell, ""))
        .collect(joining(",", "(", ")"));
  }

  static List<String> query(Session session, String query) {
    return session.query("SELECT r::text FROM (" + query + ") r", row -> row.getString(1));
  }

  /** Words the first row of a query that should have none. */
  static Stream<String> none(Session session, String fault, String query) {
    return query(session, query + " LIMIT 1").stream().map(row -> fault + " " + row);
  }

  /** The same for a row that one query yields more often than another. */
  static Stream<String> same(Session session, String fault, String one, String other) {
    return none(
        session,
        fault,
        "((%1$s) EXCEPT ALL (%2$s)) UNION ALL ((%2$s) EXCEPT ALL (%1$s))".formatted(one, other));
  }

  /** Words how a query's rows differ from the expected ones, if they do. */
  static Stream<String> compare(Session session, String query, List<String> expected) {
    Map<String, Integer> surplus = new TreeMap<>();
    query(session, query).forEach(row -> surplus.merge(row, 1, Integer::sum));
    expected.forEach(row -> surplus.merge(row, -1, Integer::sum));
    surplus.values().removeIf(count -> count == 0);
    return surplus.isEmpty()
        ? Stream.empty()
        : Stream.of(
            "%d rows too many or too few in `%s`: %s"
                .formatted(surplus.size(), query, surplus.entrySet().stream().limit(5).toList()));
  }
}
