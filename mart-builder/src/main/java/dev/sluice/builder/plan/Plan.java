package dev.sluice.builder.plan;

import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.batch.Delivery;
import java.util.List;
import dev.sluice.schemas.project.Mode;
import dev.sluice.builder.history.Revision;
import dev.sluice.builder.history.Sweep;
import java.util.UUID;

/**
 * All that a key partition and the writer need to carry out a batch.
 *
 * @param lastBatch the number of the lane's last batch before this one, which Postgres must agree on
 * @param sweeps the dataset's whole-table deliveries before this batch, in order
 */
public record Plan(UUID batch, int track, Definition definition, long generation, long lastBatch, Action action, List<Sweep> sweeps, Steps steps) {

  public Plan with(Action decided) {
    return new Plan(batch, track, definition, generation, lastBatch, decided, sweeps, steps);
  }

  public Revision revision() {
    boolean wholeTable = definition.mode() == Mode.REPLACE && action instanceof Action.Load;
    return Revision.of(sweeps, action.withdrawn().map(Delivery::id), action.subject().filter(delivery -> wholeTable).map(Sweep::of));
  }
}
