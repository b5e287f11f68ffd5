package dev.sluice.builder.mart.plan;

import java.util.List;
import java.util.Optional;

/** What the planner asks Postgres. A question without an answer fails with {@link Unproven}. */
public interface Catalog {
  /** A column, named as a query spells it. */
  record Column(String name, String type) {}

  /**
   * A relation whose signed changes Sluice knows.
   *
   * @param relation the name by which those are known
   * @param sql its qualified name
   * @param storage the tables that hold its rows; of a history, the closed versions come last
   * @param key the columns that tell its rows apart, if any do
   * @param foreign the columns that a user has added, and may change at any time
   */
  record Table(
      String relation,
      String sql,
      List<String> storage,
      List<Column> columns,
      List<String> key,
      List<String> foreign) {}

  Table table(String name);

  /** Returns a table for the rows of a subquery, which is the stage of that number. */
  Table part(int stage, String query);

  /** Returns the type of a query's only column. */
  String type(String query);

  /** Returns why Postgres refuses the statements of a stage's plan, if it does. */
  Optional<String> refusal(Stage stage);
}
