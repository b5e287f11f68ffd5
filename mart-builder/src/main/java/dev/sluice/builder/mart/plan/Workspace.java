package dev.sluice.builder.mart.plan;

import java.util.List;
import java.util.Optional;

/** Where a plan finds the changes of its inputs, and puts what it works out on the way. */
public interface Workspace {
  /**
   * Returns a table of a relation's signed changes in at least these columns, unless it has none.
   */
  Optional<String> changes(String relation, List<String> columns);

  /**
   * Stores the rows of a query, so that Postgres knows their number when it plans the next step.
   * Returns their table, unless there are none.
   */
  Optional<String> store(String query);

  /** Says that the next step searches by the plan's {@linkplain Plan#rareLookups rare lookups}. */
  void expectRareLookups();
}
