package dev.sluice.builder.mart;

import static java.util.stream.Collectors.joining;

import dev.sluice.builder.mart.plan.Catalog;
import dev.sluice.builder.mart.plan.Plan;
import dev.sluice.builder.mart.plan.Signed;
import dev.sluice.builder.mart.plan.Stage;
import dev.sluice.builder.mart.plan.Unproven;
import dev.sluice.catalog.Session;
import java.util.List;

/**
 * The delta and regroup ways: runs a mart's plans on the changes, and writes what comes of them.
 */
final class Increment {
  /**
   * A mart need have no key, so a row that goes is found by its hash and its text. The insert waits
   * for the delete, or a user's unique index would refuse a changed row.
   */
  private static final String WRITE =
      """
      WITH %1$s"#output" (%2$s, %3$s) AS (%4$s),
      "#net" AS MATERIALIZED (%5$s),
      "#removed" AS (
        DELETE FROM %6$s WHERE ctid = ANY (ARRAY(
          SELECT "#place" FROM (SELECT %7$s, -%3$s AS "#copies", %8$s AS "#hash" FROM "#net" WHERE %3$s < 0) gone,
            LATERAL (SELECT ctid AS "#place" FROM %6$s WHERE %8$s = "#hash" AND ROW(%2$s)::text = %7$s LIMIT "#copies") held))
        RETURNING 1),
      "#added" AS (
        INSERT INTO %6$s SELECT %2$s FROM "#net", generate_series(1, %3$s) "#copy" WHERE (SELECT count(*) FROM "#removed") >= 0)%9$s
      SELECT count(*) FILTER (WHERE %3$s > 0), count(*) FILTER (WHERE %3$s < 0),
        coalesce(-sum(%3$s) FILTER (WHERE %3$s < 0), 0) = (SELECT count(*) FROM "#removed")
      FROM "#net\"""";

  private final Session session;
  private final Mart mart;
  private final Deltas deltas;

  private record Written(long added, long removed, boolean allFound) {}

  Increment(Session session, Mart mart, Deltas deltas) {
    this.session = session;
    this.mart = mart;
    this.deltas = deltas;
  }

  /**
   * Applies the recorded changes, and tells whether any row of the mart changed.
   *
   * @throws Unproven if the mart has to be recomputed instead
   */
  boolean write() {
    Workings workings = new Workings(session, mart.name());
    boolean written = false;
    for (Stage stage : mart.stages()) {
      Catalog.Table table = mart.table(session.names(), stage);
      if (!stage.isLast()) {
        deltas.requireWorkings(table.relation());
      }
      written =
          stage
              .plan()
              .update(
                  new ScratchWorkspace(session, mart, stage, deltas),
                  workings.state(stage.number()))
              .map(update -> write(update, table))
              .orElse(false);
    }
    return written;
  }

  private boolean write(Plan.Update update, Catalog.Table table) {
    List<String> names = table.columns().stream().map(Catalog.Column::name).toList();
    String columns = String.join(", ", names);
    String typed =
        table.columns().stream()
            .map(column -> "%s::%s AS %1$s, ".formatted(column.name(), column.type()))
            .collect(joining("", "(SELECT ", Signed.SIGN + " FROM \"#output\") typed"));
    String kept =
        deltas
            .insert(
                table.relation(),
                columns,
                "SELECT " + columns + ", " + Signed.SIGN + " FROM \"#net\"")
            .map(insert -> ",\n\"#kept\" AS (" + insert + ")")
            .orElse("");
    Written written =
        session.only(
            WRITE.formatted(
                update.steps().stream().map(step -> step + ",\n").collect(joining()),
                columns,
                Signed.SIGN,
                update.rows(),
                Signed.net(names, typed),
                table.sql(),
                Signed.TEXT,
                Indexes.rowHash(table),
                kept),
            row -> new Written(row.getLong(1), row.getLong(2), row.getBoolean(3)));
    if (!written.allFound()) {
      throw new Unproven("rows that were changed by hand");
    }
    deltas.count(table.relation(), Deltas.ADDED, written.added());
    deltas.count(table.relation(), Deltas.REMOVED, written.removed());
    return written.added() + written.removed() > 0;
  }
}
