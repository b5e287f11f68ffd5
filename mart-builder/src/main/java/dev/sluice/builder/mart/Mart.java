package dev.sluice.builder.mart;

import dev.sluice.builder.mart.plan.Catalog;
import dev.sluice.builder.mart.plan.Stage;
import dev.sluice.catalog.Names;
import java.util.List;
import java.util.Optional;

/**
 * A mart as the ledger has it.
 *
 * @param query one statement, with nothing after it
 * @param timeZone the project's, as Postgres spells it
 */
record Mart(
    String name,
    String query,
    String timeZone,
    Analysis analysis,
    Strategy strategy,
    Standing standing) {
  /**
   * Where its maintenance stands.
   *
   * @param outdated whether a table or view has changed its shape since the analysis
   * @param capacity the most signed rows that are worth applying; 0 if it has to be recomputed
   * @param affordable whether a stream can spare the time to recompute it
   * @param tended whether its indexes and its inputs' statistics were lately seen to
   */
  record Standing(
      boolean outdated,
      Optional<String> staleCause,
      long capacity,
      boolean affordable,
      boolean tended) {
    static Standing unbuilt(Optional<String> staleCause) {
      return new Standing(false, staleCause, 0, true, false);
    }
  }

  /** Tells whether this is what the project asks for, and its analysis still holds. */
  boolean agreesWith(QueryText wanted, String zone) {
    return !standing.outdated() && query.equals(wanted.statement()) && timeZone.equals(zone);
  }

  /** Returns its stages; none for the replace way. */
  List<Stage> stages() {
    return strategy.stages(analysis);
  }

  /** Returns the mart's own table. */
  Catalog.Table table(Names names) {
    String table = names.table(name);
    List<Catalog.Column> columns =
        analysis.columns().stream()
            .map(column -> new Catalog.Column(column.quoted(), column.type()))
            .toList();
    return new Catalog.Table(name, table, List.of(table), columns, List.of(), List.of());
  }

  /** Returns the table that holds a stage's rows. */
  Catalog.Table table(Names names, Stage stage) {
    return stage.isLast() ? table(names) : strategy.part(stage.number(), stage.query());
  }
}
