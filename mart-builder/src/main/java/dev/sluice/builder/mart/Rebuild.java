package dev.sluice.builder.mart;

import dev.sluice.builder.mart.plan.Plan;
import dev.sluice.builder.mart.plan.Stage;
import dev.sluice.builder.mart.plan.Way;
import dev.sluice.catalog.Session;
import java.util.Optional;

/** Computes all of a mart's stages from scratch, so that changes can be applied to them again. */
final class Rebuild {
  private static final String TOTALS = "pg_temp.sluice_totals";

  private final Session session;
  private final Mart mart;
  private final Workings workings;

  Rebuild(Session session, Mart mart) {
    this.session = session;
    this.mart = mart;
    workings = new Workings(session, mart.name());
  }

  /** Makes the mart equal to its query, and tells whether any of its rows changed. */
  boolean write(Deltas deltas) {
    String rows = mart.query();
    for (Stage stage : mart.stages()) {
      String state = workings.state(stage.number());
      Optional<Plan.State> kept = stage.plan().state(state);
      kept.ifPresent(found -> fillState(state, found.query(), stage.plan().way()));
      rows = kept.map(Plan.State::result).orElse(stage.query());
      if (!stage.isLast()) {
        String table = workings.rows(stage.number());
        fill(table, stage.query(), rows);
        session.execute("ANALYZE (SKIP_LOCKED) " + table);
      }
    }
    return new Recompute(session, mart.table(session.names()), rows).write(deltas);
  }

  private void fillState(String table, String query, Way way) {
    if (way == Way.DELTA) {
      // Running totals are exact in any order, and Postgres uses several cores only for a new
      // table.
      session.execute(
          "SET LOCAL max_parallel_workers_per_gather TO DEFAULT; CREATE TABLE "
              + TOTALS
              + " AS "
              + query);
      fill(table, "TABLE " + TOTALS, "TABLE " + TOTALS);
      session.execute("DROP TABLE " + TOTALS);
    } else {
      fill(table, query, query);
    }
    session.execute("ANALYZE (SKIP_LOCKED) %s (%s)".formatted(table, Plan.GROUP));
  }

  private void fill(String table, String shape, String query) {
    session.execute(
        "CREATE TABLE IF NOT EXISTS %s AS %s WITH NO DATA; DELETE FROM %1$s; INSERT INTO %1$s %s"
            .formatted(table, shape, query));
  }
}
