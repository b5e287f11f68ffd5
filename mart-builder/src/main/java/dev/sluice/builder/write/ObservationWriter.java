package dev.sluice.builder.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.builder.history.Change;
import dev.sluice.builder.table.Scratch;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.row.type.CopyText;
import org.jspecify.annotations.Nullable;

/** Keeps the ledger's observations: what was said about keys that their versions do not show. */
final class ObservationWriter {

  private static final String COLUMNS = "dataset, delivery_id, time_micros, line, kind, cells";

  private final Session session;
  private final String dataset;
  private final String table;
  private final CopyBuffer observed;
  private @Nullable Forgotten forgotten;

  private record Forgotten(String table, CopyBuffer lines) {}

  ObservationWriter(Session session, String dataset) {
    this.session = session;
    this.dataset = dataset;
    table = session.names().meta("observations");
    observed = new CopyBuffer(session, "COPY " + table + " (" + COLUMNS + ") FROM STDIN");
  }

  void write(Change change) {
    String[] kindAndCells = new String(change.row(), UTF_8).split("\t", 2);
    (change.kind() == Change.Kind.FORGOTTEN ? forgotten().lines() : observed)
        .line()
        .put(
            dataset
                + "\t"
                + change.delivery()
                + "\t"
                + change.from()
                + "\t"
                + change.to()
                + "\t"
                + kindAndCells[0]
                + "\t"
                + CopyText.cell(kindAndCells[1])
                + "\n");
  }

  /** No observation is both forgotten and observed in one batch, so the order is free. */
  void finish() {
    observed.flush();
    if (forgotten != null) {
      forgotten.lines().flush();
      // A nested loop would read all of a delivery's observations for each one that is forgotten.
      session.execute(
          """
          SET LOCAL enable_nestloop = off;
          DELETE FROM %s o USING %s f
          WHERE o.delivery_id = ANY (ARRAY(SELECT DISTINCT delivery_id FROM %2$s))
            AND o.dataset = (SELECT dataset FROM %2$s LIMIT 1)
            AND (o.delivery_id, o.time_micros, o.line, o.kind, o.cells) = (f.delivery_id, f.time_micros, f.line, f.kind, f.cells);
          RESET enable_nestloop;
          DROP TABLE %2$s"""
              .formatted(table, forgotten.table()));
    }
  }

  private Forgotten forgotten() {
    if (forgotten == null) {
      String scratch = Scratch.empty(session, "forgotten", "(LIKE " + table + ")");
      forgotten =
          new Forgotten(
              scratch,
              new CopyBuffer(session, "COPY " + scratch + " (" + COLUMNS + ") FROM STDIN"));
    }
    return forgotten;
  }
}
