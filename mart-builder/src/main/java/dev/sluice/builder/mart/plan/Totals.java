package dev.sluice.builder.mart.plan;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The running totals from which count, sum, avg, min and max follow.
 *
 * <p>A sum of {@code numeric} has the largest scale of its terms, and no subtraction takes a NaN or
 * an infinity out of it. So a group is kept in parts, by scale and by special value, and a part
 * that loses its last row takes its effect on the sum along.
 */
final class Totals {
  static final String ROWS = "\"#rows\"";

  /**
   * A column of the state.
   *
   * @param ofRows computes it from rows
   * @param ofChanges computes it from signed rows
   * @param merge the aggregate that combines several
   */
  record Total(String name, String ofRows, String ofChanges, String merge) {}

  /** The least or greatest value among the rows that go, and the total that it may unseat. */
  record Loss(String name, String ofChanges, Total extreme) {}

  private final Map<String, String> arguments = new LinkedHashMap<>();
  private final Map<String, String> parts = new LinkedHashMap<>();
  private final Map<String, Total> totals = new LinkedHashMap<>();
  private final Set<Loss> losses = new LinkedHashSet<>();

  Totals() {
    totals.put(ROWS, new Total(ROWS, "count(*)", "sum(" + Signed.SIGN + ")", "sum"));
  }

  /** Keeps what a call needs, and returns its value as an aggregate over a group's parts. */
  String add(Call call, Function<Sql, String> types) {
    if (call.distinct()
        || !call.order().isEmpty()
        || call.arguments().size() != 1
        || !call.over().isEmpty()) {
      throw new Unproven(call.text().readable());
    }
    Sql argument = call.arguments().get(0);
    boolean everyRow = argument.at(0).equals("*");
    String value = everyRow ? "1" : argument.toString();
    if (!call.filter().isEmpty()) {
      value = "CASE WHEN %s THEN %s END".formatted(call.filter(), value);
    } else if (everyRow) {
      return "coalesce(sum(" + ROWS + "), 0)::bigint";
    }
    String column =
        arguments.computeIfAbsent(value, unknown -> "\"#argument" + arguments.size() + "\"");
    return switch (call.name()) {
      case "count" -> "coalesce(sum(%s), 0)::bigint".formatted(count(column));
      case "min", "max" -> extreme(call.name(), column);
      case "sum" ->
          "(%s)::%s".formatted(sum(call, column, types.apply(argument)), types.apply(call.text()));
      case "avg" ->
          "%s / nullif(sum(%s), 0)"
              .formatted(sum(call, column, types.apply(argument)), count(column));
      default -> throw new Unproven(call.text().readable());
    };
  }

  /** Returns the names of the values that are read from each row, by their expressions. */
  Map<String, String> arguments() {
    return arguments;
  }

  /** Returns the expressions that divide a group into parts, by their names. */
  Map<String, String> parts() {
    return parts;
  }

  Collection<Total> all() {
    return totals.values();
  }

  Set<Loss> losses() {
    return losses;
  }

  private String count(String column) {
    return keep(
            "count",
            column,
            "count(" + column + ")",
            "sum(%s * num_nonnulls(%s))".formatted(Signed.SIGN, column),
            "sum")
        .name();
  }

  private String sum(Call call, String column, String type) {
    if (!Types.isExactNumber(type)) {
      throw new Unproven(
          call.text().readable() + " over " + type + ", for which a running total is not exact");
    }
    String sum =
        keep(
                "sum",
                column,
                "sum(" + column + ")::numeric",
                "sum(%s * %s::numeric)".formatted(Signed.SIGN, column),
                "sum")
            .name();
    if (type.startsWith("numeric")) {
      String special = name("special", column);
      parts.put(name("scale", column), "scale(" + column + ")");
      parts.put(special, "CASE WHEN scale(%s) IS NULL THEN %1$s END".formatted(column));
      sum = "coalesce(%s, %s)".formatted(special, sum);
    }
    return "sum(%s) FILTER (WHERE %s > 0)".formatted(sum, count(column));
  }

  private String extreme(String function, String column) {
    String call = function + "(" + column + ")";
    String bySign = call + " FILTER (WHERE " + Signed.SIGN;
    Total total = keep(function, column, call, bySign + " > 0)", function);
    losses.add(new Loss(name("lost " + function, column), bySign + " < 0)", total));
    return function + "(" + total.name() + ")";
  }

  private Total keep(String kind, String column, String ofRows, String ofChanges, String merge) {
    return totals.computeIfAbsent(
        name(kind, column), name -> new Total(name, ofRows, ofChanges, merge));
  }

  private static String name(String kind, String column) {
    return column.replace("argument", kind);
  }
}
