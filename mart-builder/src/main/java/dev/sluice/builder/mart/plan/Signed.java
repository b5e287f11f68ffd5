package dev.sluice.builder.mart.plan;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Derives the rows that a join gains and loses from those that its sources do. The tables already
 * hold their new rows, so for the sources P joined so far and the next one S, with changes dP and
 * dS, the change is {@code dP*S + P*dS - dP*dS}.
 */
public final class Signed {
  /** The column that says how many copies of a row come, or go if it is negative. */
  public static final String SIGN = "\"#sign\"";

  /** The column of {@link #net} that holds a row as text. */
  public static final String TEXT = "\"#text\"";

  private static final int MOST_TERMS = 64;

  /**
   * Whether a row comes to lack a partner (1), or ceases to (-1). It had none if it now has as many
   * as it gained, so the count can stop just beyond that. The changes are bundled by the columns
   * that must match, so that each row meets only its own.
   */
  private static final String LONELINESS =
      """
      %1$s JOIN (SELECT %8$s, array_agg("#change") AS "#bundle" FROM %3$s "#change" GROUP BY %9$s) %10$s ON %11$s
      CROSS JOIN LATERAL (
        SELECT ("#held" = 0)::int - ("#held" = "#gained")::int AS %2$s
        FROM (SELECT sum(%5$s.%2$s) AS "#gained" FROM unnest(%10$s."#bundle") %5$s WHERE %6$s HAVING sum(%5$s.%2$s) <> 0) "#changes",
          LATERAL (SELECT count(*) AS "#held"
            FROM (SELECT FROM %4$s %5$s WHERE %6$s LIMIT greatest("#gained", 0) + 1) "#some") "#partners") %7$s
      LEFT JOIN %3$s %5$s ON false""";

  private final Workspace workspace;

  /** One product of the sum. */
  private record Term(String from, String sign, String condition) {}

  Signed(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Returns a select list of some columns, which may be none, and the sign. */
  public static String withSign(List<String> columns) {
    return columns.stream().map(column -> column + ", ").collect(joining("", "", SIGN));
  }

  /**
   * Returns a query that sums the signs of equal rows, and leaves out those that cancel. Rows are
   * compared by their text, which every type has, and which tells 1.0 from 1.00.
   *
   * @param from yields the columns and a sign
   */
  public static String net(List<String> columns, String from) {
    String list = columns.stream().map(column -> column + ", ").collect(joining());
    return """
        SELECT DISTINCT ON (%1$s) %3$s%2$s, %1$s FROM (
          SELECT %3$s(sum(%2$s) OVER (PARTITION BY %1$s))::bigint AS %2$s, %1$s
          FROM (SELECT %3$s%2$s, ROW(%4$s)::text COLLATE "C" AS %1$s FROM %5$s) spelled) summed
        WHERE %2$s <> 0"""
        .formatted(TEXT, SIGN, list, Sql.list(columns), from);
  }

  /**
   * Returns a query for the columns and signs of the changed rows, unless no source has changed.
   */
  Optional<String> rows(Source.Derived query) {
    Optional<String> rows =
        union(
            query.branches().stream()
                .flatMap(
                    branch ->
                        rows(branch, Select.named(branch.outputs(), query.columns())).stream()));
    // The columns have the types of the whole union, whichever of its parts has changed.
    return query.branches().size() == 1
        ? rows
        : rows.map(
            changed ->
                "SELECT *, 0 AS %s FROM %s whole WHERE false UNION ALL %s"
                    .formatted(SIGN, query.sql(), changed));
  }

  /** The same for a list of values over the joined rows of a SELECT. */
  Optional<String> rows(Select select, String list) {
    List<Term> terms = new ArrayList<>();
    String from = "";
    for (Join join : select.joins()) {
      List<Term> next = new ArrayList<>();
      List<Term> formerRows = new ArrayList<>(List.of(new Term(from, "1::bigint", "true")));
      for (Term term : terms) {
        next.add(new Term(join.append(term.from()), term.sign(), term.condition()));
        formerRows.add(new Term(term.from(), "-1 * " + term.sign(), term.condition()));
      }
      changes(join.source())
          .ifPresent(delta -> formerRows.forEach(term -> next.addAll(meet(term, join, delta))));
      if (next.size() > MOST_TERMS) {
        throw new Unproven("too many joined tables that change at once");
      }
      terms = next;
      from = join.append(from);
    }
    return union(
        terms.stream()
            .map(
                term ->
                    "SELECT %s%s AS %s FROM %s WHERE %s AND %s"
                        .formatted(
                            list.isEmpty() ? "" : list + ", ",
                            term.sign(),
                            SIGN,
                            term.from(),
                            select.where(),
                            term.condition())));
  }

  private Optional<String> changes(Source source) {
    return source instanceof Source.Stored stored
        ? workspace.changes(stored.table().relation(), stored.columns())
        : rows((Source.Derived) source).flatMap(workspace::store);
  }

  private static List<Term> meet(Term term, Join join, String delta) {
    Term paired =
        new Term(
            join.append(term.from(), delta, false),
            term.sign() + " * " + join.alias() + "." + SIGN,
            term.condition());
    return join.left() ? List.of(paired, unpaired(term, join, delta)) : List.of(paired);
  }

  private static Term unpaired(Term term, Join join, String delta) {
    // An alias may be too long to be part of another.
    String alone = "\"#alone" + join.alias().hashCode() + "\"";
    String bundles = "\"#bundles" + join.alias().hashCode() + "\"";
    List<Join.Match> matches = join.matches();
    List<String> columns = matches.stream().map(Join.Match::column).toList();
    List<String> keys = Plan.columns("match", matches.size());
    String on =
        IntStream.range(0, matches.size())
            .mapToObj(i -> bundles + "." + keys.get(i) + " = " + matches.get(i).value())
            .collect(joining(" AND "));
    String sign = alone + "." + SIGN;
    return new Term(
        LONELINESS.formatted(
            term.from(),
            SIGN,
            delta,
            join.source().sql(),
            join.alias(),
            join.on(),
            alone,
            Select.named(columns, keys),
            Sql.list(columns),
            bundles,
            on),
        term.sign() + " * " + sign,
        term.condition() + " AND " + sign + " <> 0");
  }

  private static Optional<String> union(Stream<String> queries) {
    return queries.reduce((first, second) -> first + "\nUNION ALL " + second);
  }
}
