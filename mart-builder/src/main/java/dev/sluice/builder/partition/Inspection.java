package dev.sluice.builder.partition;

import dev.sluice.schemas.batch.Findings;
import dev.sluice.builder.plan.HashRange;
import dev.sluice.builder.store.Head;
import dev.sluice.builder.store.Heads;
import java.util.List;
import dev.sluice.schemas.project.Mode;
import dev.sluice.builder.store.PastObservations;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.history.RowShape;
import dev.sluice.builder.store.SortedBytes;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.builder.history.Stamp;
import dev.sluice.builder.history.Sweep;
import dev.sluice.builder.history.Timeline;

/** Finds, without changing anything, what could make the sequencer refuse a delivery. */
final class Inspection implements Heads.Reviser {
  private final Plan plan;
  private final SortedBytes history;
  private final RowShape shape;
  private final PastObservations past;
  private final Stamp stamp;
  private long duplicates;
  private long tableRows;
  private long missing;

  Inspection(Plan plan, SortedBytes history) {
    this.plan = plan;
    this.history = history;
    shape = new RowShape(plan.definition());
    past = new PastObservations(history, plan.generation());
    stamp = Sweep.of(plan.action().subject().orElseThrow()).stamp();
  }

  Findings of(HashRange range, KeyedRows rows) {
    if (plan.definition().mode() == Mode.REPLACE) {
      List<StagedRow> inOrder = rows.inOrder();
      new Duplicates(plan.definition()).forEach(inOrder, (first, repeat) -> duplicates++);
      new Heads(history, plan.generation()).reviseAll(range, inOrder, this);
    }
    return new Findings(duplicates, tableRows, missing, rows.hotKey());
  }

  @Override
  public Head revise(Head head, List<StagedRow> rows) {
    boolean present = head.endsBefore(stamp.time()) ? head.current() != null : new Timeline(shape, null, past.allOf(head)).rowBefore(stamp) != null;
    if (present) {
      tableRows++;
      missing += rows.isEmpty() ? 1 : 0;
    }
    return head;
  }
}
