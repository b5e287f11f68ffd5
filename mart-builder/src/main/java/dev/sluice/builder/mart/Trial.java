package dev.sluice.builder.mart;

import dev.sluice.builder.mart.plan.Catalog;
import dev.sluice.builder.mart.plan.Plan;
import dev.sluice.builder.mart.plan.Signed;
import dev.sluice.builder.mart.plan.Stage;
import dev.sluice.builder.mart.plan.Workspace;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Has Postgres plan, but not run, the statements that a change of each of a stage's inputs needs.
 */
final class Trial implements Workspace {
  private static final String STATE = "pg_temp.sluice_trial_state";

  private final Session session;
  private final Catalog.Table changed;
  private int tables;

  private Trial(Session session, Catalog.Table changed) {
    this.session = session;
    this.changed = changed;
  }

  /** Returns why Postgres refuses them, if it does. */
  static Optional<String> refusal(Session session, Stage stage) {
    try {
      stage
          .inputs()
          .forEach(input -> session.tentatively(() -> new Trial(session, input).run(stage.plan())));
      return Optional.empty();
    } catch (PostgresException e) {
      if (!e.refused()) {
        throw e;
      }
      return Optional.of(e.getMessage());
    }
  }

  @Override
  public Optional<String> changes(String relation, List<String> columns) {
    return relation.equals(changed.relation())
        ? store(
            "SELECT %s FROM (SELECT *, 1 AS %s FROM %s) changed"
                .formatted(Signed.withSign(columns), Signed.SIGN, changed.sql()))
        : Optional.empty();
  }

  @Override
  public Optional<String> store(String query) {
    String table = "pg_temp.sluice_trial_" + tables++;
    create(table, query);
    return Optional.of(table);
  }

  @Override
  public void expectRareLookups() {}

  private long run(Plan plan) {
    plan.state(STATE).ifPresent(state -> create(STATE, state.query()));
    Plan.Update update = plan.update(this, STATE).orElseThrow();
    List<String> steps = new ArrayList<>(update.steps());
    steps.add("\"#rows\" AS (" + update.rows() + ")");
    return session.execute("EXPLAIN WITH " + String.join(", ", steps) + " TABLE \"#rows\"");
  }

  private void create(String table, String query) {
    session.execute("CREATE TABLE " + table + " AS " + query + " WITH NO DATA");
  }
}
