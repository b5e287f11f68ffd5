package dev.sluice.builder.mart.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds what depends on the order in which rows are read. Running a part of such a query gives one
 * of its valid results, but not always the one that running the whole would.
 */
final class Determinism {
  private static final Set<String> ORDERLESS =
      Set.of(
          "count",
          "bool_and",
          "bool_or",
          "every",
          "bit_and",
          "bit_or",
          "bit_xor",
          "rank",
          "dense_rank",
          "percent_rank",
          "cume_dist");
  private static final Set<String> PICKING =
      Set.of("min", "max", "mode", "percentile_disc", "percentile_cont");
  private static final Set<String> ARITHMETIC =
      Set.of(
          "sum", "avg", "stddev", "stddev_pop", "stddev_samp", "variance", "var_pop", "var_samp");
  private static final Set<String> COLLECTING =
      Set.of("string_agg", "array_agg", "json_agg", "jsonb_agg");
  private static final Set<String> POSITIONAL =
      Set.of("row_number", "ntile", "lag", "lead", "first_value", "last_value", "nth_value");
  private static final Set<String> OF_FIXED_SCALE =
      Set.of("round", "trunc", "floor", "ceil", "ceiling");

  private final Select select;
  private final Function<Sql, String> types;

  Determinism(Select select, Function<Sql, String> types) {
    this.select = select;
    this.types = types;
  }

  /**
   * Returns a format that makes an expression's equal values print alike.
   *
   * @throws Unproven if there is none
   */
  String spelling(Sql key) {
    if (hasOneSpelling(key)) {
      return Groups.AS_IT_IS;
    }
    String type = types.apply(key);
    return switch (type) {
      case "numeric" -> "trim_scale(%s)";
      case "real", "double precision" -> "(%s) + 0"; // Turns -0 into 0.
      default ->
          throw new Unproven(
              "groups by %s, of type %s, whose equal values can print differently; cast it to text"
                  .formatted(key.readable(), type));
    };
  }

  /**
   * Returns the positions of the outputs that depend on the order of rows.
   *
   * @throws Unproven if it also decides which rows there are, by more than rounding
   */
  List<Integer> unsteady(Groups groups) {
    // A group shows whichever of its equal values is read first.
    List<Sql> parts =
        new ArrayList<>(groups.keys().stream().filter(key -> !hasOneSpelling(key)).toList());
    for (Call call : select.calls()) {
      if (!isSteady(call)) {
        parts.add(call.text());
        if (select.having().contains(call.text())
            && !ARITHMETIC.contains(call.name())
            && !PICKING.contains(call.name())) {
          throw new Unproven(
              "HAVING on " + call.text().readable() + ", which may depend on the order of rows");
        }
      }
    }
    boolean picksAmongTies = !select.distinctOn().isEmpty() && !hasKey(sorted(select.order()));
    List<Sql> outputs = select.outputs();
    return IntStream.range(0, outputs.size())
        .filter(
            i ->
                parts.stream().anyMatch(outputs.get(i)::contains)
                    || (picksAmongTies && !groups.keys().contains(outputs.get(i).bare())))
        .boxed()
        .toList();
  }

  /** Returns the expressions of a call's PARTITION BY. */
  List<Sql> partition(Call call) {
    return sorted(
        window(call).after("PARTITION").from(1).before("ORDER", "ROWS", "RANGE", "GROUPS"));
  }

  private boolean isSteady(Call call) {
    String name = call.name();
    if ((POSITIONAL.contains(name) || window(call).has("ROWS")) && !breaksTies(call)) {
      return false;
    }
    if (ARITHMETIC.contains(name)) {
      Sql value = call.arguments().get(0).bare();
      return Types.isExactNumber(types.apply(value)) && (!call.distinct() || hasOneSpelling(value));
    }
    if (PICKING.contains(name)) {
      return hasOneSpelling(
          call.order().isEmpty() ? call.arguments().get(0).bare() : sorted(call.order()).get(0));
    }
    if (COLLECTING.contains(name)) {
      return call.over().isEmpty()
          ? hasKey(sorted(call.order())) || sortsItsOwnValues(call)
          : breaksTies(call);
    }
    return ORDERLESS.contains(name) || POSITIONAL.contains(name);
  }

  private boolean hasOneSpelling(Sql value) {
    String type = types.apply(value);
    Sql arguments = value.size() == 2 ? value.inside(1) : Sql.NONE;
    boolean rounded =
        type.equals("numeric")
            && OF_FIXED_SCALE.contains(value.at(0))
            && arguments.after(",").toString().matches("\\d*");
    boolean timeField =
        (value.at(0).equals("EXTRACT") || value.at(0).equals("date_part"))
            && !arguments.at(0).contains("julian");
    return Types.printsAlike(type) || (!arguments.isEmpty() && (rounded || timeField));
  }

  private Sql window(Call call) {
    return select.windows().split(",").stream()
        .filter(named -> named.at(0).equals(call.over().at(0)))
        .findFirst()
        .map(named -> named.inside(2))
        .orElse(call.over().inside(0));
  }

  private boolean sortsItsOwnValues(Call call) {
    Sql value = call.arguments().get(0).bare();
    return sorted(call.order()).contains(value)
        && hasOneSpelling(value)
        && call.arguments().stream().skip(1).allMatch(separator -> separator.at(0).startsWith("'"));
  }

  private boolean breaksTies(Call call) {
    List<Sql> columns =
        new ArrayList<>(
            sorted(window(call).after("ORDER").from(1).before("ROWS", "RANGE", "GROUPS")));
    columns.addAll(partition(call));
    return select.isGrouped() ? columns.containsAll(select.groups()) : hasKey(columns);
  }

  /** Tells whether no two joined rows agree in all the columns. */
  private boolean hasKey(List<Sql> columns) {
    return select.joins().stream()
        .allMatch(
            join ->
                join.source() instanceof Source.Stored stored
                    && !stored.table().key().isEmpty()
                    && stored.table().key().stream()
                        .allMatch(
                            key ->
                                columns.contains(Sql.of(join.alias() + "." + key))
                                    || (select.joins().size() == 1
                                        && columns.contains(Sql.of(key)))));
  }

  private static List<Sql> sorted(Sql order) {
    return order.split(",").stream().map(item -> item.before("DESC", "NULLS").bare()).toList();
  }
}
