package dev.sluice.builder.mart.plan;

import java.util.List;

/**
 * A query whose rows are kept in a table: the mart's own, or a subquery that groups its rows.
 *
 * @param number 0 for the mart's own
 * @param query reads the tables of earlier stages in place of their subqueries
 * @param unsteady the positions of the columns whose values may depend on the order in which rows
 *     are read, such as a sum of floats, or a row number among ties
 */
public record Stage(
    int number, String query, Plan plan, List<Catalog.Table> inputs, List<Integer> unsteady) {
  public boolean isLast() {
    return number == 0;
  }
}
