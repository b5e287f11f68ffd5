package dev.sluice.builder.mart.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** How the changes of a query's rows follow from those of its inputs. */
public sealed interface Plan permits Projection, Summary, Regrouping {
  /** The column of a state table that tells the group of a row. */
  String GROUP = "\"#group\"";

  /**
   * The bookkeeping that a plan needs in a table of its own.
   *
   * @param query yields the table's rows from scratch
   * @param result yields the stage's rows from the table's
   */
  record State(String query, String result) {}

  /**
   * The parts of one statement.
   *
   * @param steps clauses of its WITH, which bring the state up to date
   * @param rows yields the rows that come and go, each followed by its sign. Some may cancel out
   */
  record Update(List<String> steps, String rows) {}

  Way way();

  /** Says in a sentence what is done on a change. */
  String reason();

  List<Lookup> lookups();

  /** Returns those that only some changes need, and that are worth no index until one does. */
  default List<Lookup> rareLookups() {
    return List.of();
  }

  Optional<State> state(String table);

  /**
   * Returns what the inputs' changes call for, unless that is nothing.
   *
   * @throws Unproven if it would take too long a statement
   */
  Optional<Update> update(Workspace workspace, String state);

  /** Returns names for so many columns, which no query's own are likely to have. */
  static List<String> columns(String kind, int count) {
    return IntStream.range(0, count).mapToObj(i -> "\"#" + kind + i + "\"").toList();
  }
}
