package dev.sluice.builder.plan;

import dev.sluice.builder.history.Revision;
import dev.sluice.builder.history.Sweep;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Mode;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * All that a key partition and the writer need to carry out a batch.
 *
 * @param lastBatch the number of the lane's last batch before this one, which Postgres must agree
 *     on
 * @param sweeps the dataset's whole-table deliveries before this batch, in order
 * @param bundle present on the first part of a span
 */
public record Plan(
    UUID batch,
    int track,
    Definition definition,
    long generation,
    long lastBatch,
    Action action,
    List<Sweep> sweeps,
    Steps steps,
    Optional<Bundle> bundle) {

  public Plan leading(Bundle span) {
    return new Plan(
        batch, track, definition, generation, lastBatch, action, sweeps, steps, Optional.of(span));
  }

  public Standing standing() {
    boolean brings = action instanceof Action.Load || action instanceof Action.Stream;
    return new Standing(
        definition.dataset(),
        generation,
        definition.revision(),
        lastBatch,
        brings && definition.keyed() && steps.count() > 1);
  }

  /** Returns the standing of each batch that is committed with this one, its own first. */
  public List<Standing> standings() {
    return bundle.map(Bundle::parts).orElseGet(() -> List.of(standing()));
  }

  public Revision revision() {
    boolean wholeTable = definition.mode() == Mode.REPLACE && action instanceof Action.Load;
    return Revision.of(
        sweeps,
        action.withdrawn().map(Delivery::id),
        action.subject().filter(delivery -> wholeTable).map(Sweep::of));
  }
}
