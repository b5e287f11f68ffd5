package dev.sluice.builder.mart.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The expressions that divide a query's rows into groups which do not affect each other.
 *
 * @param spellings for each key, a format that makes its equal values print alike
 */
record Groups(Select select, List<Sql> keys, List<String> spellings) {
  static final String AS_IT_IS = "%s";

  /** The steps of {@link #replace} that yield the state's former and its new rows. */
  static final String GONE = "\"#gone\"";

  static final String COME = "\"#come\"";

  private static final Pattern DAY = Pattern.compile("\\( (\\S+) \\) :: date|date \\( (\\S+) \\)");
  private static final Pattern TRUNCATED =
      Pattern.compile("date_trunc \\( '(minute|hour|day|week|month|year)' :: text , (\\S+) \\)");

  /** A key that is the start of a period, within which a column's value lies. */
  private record Period(Sql column, String unit) {}

  /** Returns a value that stands for a group. Unlike its keys it is short, and never NULL. */
  String digest(List<?> values) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> spellings.get(i).formatted(values.get(i)))
        .collect(joining(", ", "sha256(textsend(ROW(", ")::text))"));
  }

  /** Returns the condition on a state's rows that they belong to a group in the table. */
  static String among(String table) {
    return "%s = ANY (ARRAY(SELECT %1$s FROM %s))".formatted(Plan.GROUP, table);
  }

  /** Returns the steps that put the rows of some queries in the place of a table's groups. */
  static List<String> replace(String state, String touched, List<String> queries) {
    return List.of(
        "%s AS (DELETE FROM %s WHERE %s RETURNING *)".formatted(GONE, state, among(touched)),
        "%s AS (INSERT INTO %s (%s) RETURNING *)"
            .formatted(COME, state, String.join(") UNION ALL (", queries)));
  }

  List<String> columns() {
    return Plan.columns("key", keys.size());
  }

  Stream<Lookup> lookups() {
    return keys.stream()
        .flatMap(key -> select.lookups(period(key).map(Period::column).orElse(key)).stream());
  }

  /**
   * Returns conditions that together pick the joined rows of the groups in a table, each group
   * under just one. Groups with a NULL go apart, so that the others can be found by an index.
   */
  List<String> restrictions(String table) {
    String any = "EXISTS (SELECT FROM " + table + ")";
    if (keys.isEmpty()) {
      return List.of(any);
    }
    StringBuilder known =
        new StringBuilder(
            "%s AND (%s) IN (SELECT %s FROM %s)"
                .formatted(any, Sql.list(keys), Sql.list(columns()), table));
    for (int i = 0; i < keys.size(); i++) {
      String key = columns().get(i);
      // A period in a time zone can have no index, but its column can. The margins allow for clock
      // changes.
      period(keys.get(i))
          .ifPresent(
              period ->
                  known.append(
                      " AND %s BETWEEN (SELECT min(%s) - interval '2 days' FROM %s) AND (SELECT max(%2$s) + interval '1 %s' + interval '2 days' FROM %3$s)"
                          .formatted(period.column(), key, table, period.unit())));
    }
    return List.of(
        known.toString(),
        "EXISTS (SELECT FROM %s WHERE %s) AND %s AND %s IN (SELECT %s FROM %1$s)"
            .formatted(table, anyNull(columns()), anyNull(keys), digest(keys), Plan.GROUP));
  }

  private Optional<Period> period(Sql key) {
    Matcher day = DAY.matcher(key.toString());
    Matcher truncated = TRUNCATED.matcher(key.toString());
    Optional<Period> period = Optional.empty();
    if (day.matches()) {
      period =
          Optional.of(
              new Period(Sql.of(Objects.requireNonNullElse(day.group(1), day.group(2))), "day"));
    } else if (truncated.matches()) {
      period = Optional.of(new Period(Sql.of(truncated.group(2)), truncated.group(1)));
    }
    return period.filter(
        found ->
            select.lookups(found.column()).stream()
                .anyMatch(lookup -> lookup.type().startsWith("timestamp")));
  }

  private static String anyNull(List<?> values) {
    return values.stream()
        .map(value -> "(" + value + ") IS NULL")
        .collect(joining(" OR ", "(", ")"));
  }
}
