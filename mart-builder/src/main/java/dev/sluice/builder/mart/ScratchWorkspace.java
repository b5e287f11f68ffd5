package dev.sluice.builder.mart;

import dev.sluice.builder.mart.plan.Signed;
import dev.sluice.builder.mart.plan.Stage;
import dev.sluice.builder.mart.plan.Way;
import dev.sluice.builder.mart.plan.Workspace;
import dev.sluice.builder.table.Scratch;
import dev.sluice.catalog.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The workspace of one stage in one commit. */
final class ScratchWorkspace implements Workspace {
  private final Session session;
  private final Mart mart;
  private final Stage stage;
  private final Deltas deltas;
  private final Map<String, Optional<String>> stored = new HashMap<>();

  ScratchWorkspace(Session session, Mart mart, Stage stage, Deltas deltas) {
    this.session = session;
    this.mart = mart;
    this.stage = stage;
    this.deltas = deltas;
  }

  /**
   * An update of columns that the query does not read cancels out here, before a join multiplies
   * it. It does move the row, though, so a result that depends on the order of rows needs it.
   */
  @Override
  public Optional<String> changes(String relation, List<String> columns) {
    boolean followsOrder = stage.plan().way() == Way.REGROUP && !stage.unsteady().isEmpty();
    return deltas
        .recorded(relation)
        .flatMap(
            delta ->
                delta.mayCancel() && !followsOrder
                    ? store(
                        "SELECT %s FROM (%s) net"
                            .formatted(
                                Signed.withSign(columns), Signed.net(columns, delta.table())))
                    : Optional.of(deltas.analyzed(relation)));
  }

  @Override
  public Optional<String> store(String query) {
    return stored.computeIfAbsent(
        query,
        unstored -> {
          // The same text has other types once an input has, and then the strategy differs.
          String table =
              Scratch.empty(
                  session, mart.strategy().tables().toString(), "AS " + query + " WITH NO DATA");
          if (session.execute("INSERT INTO " + table + " " + query) == 0) {
            return Optional.empty();
          }
          session.execute("ANALYZE " + table);
          return Optional.of(table);
        });
  }

  @Override
  public void expectRareLookups() {
    new Indexes(session).provide(stage.plan().rareLookups());
  }
}
