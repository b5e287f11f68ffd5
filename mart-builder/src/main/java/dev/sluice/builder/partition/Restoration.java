package dev.sluice.builder.partition;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.sluice.builder.history.Difference.State;
import dev.sluice.builder.history.Observation;
import dev.sluice.builder.history.RowShape;
import dev.sluice.builder.history.Stamp;
import dev.sluice.builder.history.Timeline;
import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.builder.store.Head;
import dev.sluice.builder.store.Heads;
import dev.sluice.builder.store.PastObservations;
import dev.sluice.builder.store.SortedBytes;
import dev.sluice.schemas.batch.Delivery;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Rebuilds a key's state from the versions and observations that Postgres holds of it. */
final class Restoration implements Heads.Reviser {
  private final RowShape shape;
  private final PastObservations past;
  private final Map<Long, Delivery> deliveries;

  Restoration(Plan plan, Action.Restore restore, SortedBytes history) {
    shape = new RowShape(plan.definition());
    past = new PastObservations(history, plan.generation());
    deliveries = restore.deliveries().stream().collect(toMap(Delivery::id, delivery -> delivery));
  }

  @Override
  public Head revise(Head head, List<StagedRow> rows) {
    if (rows.isEmpty()) {
      return head;
    }
    NavigableMap<Stamp, Observation> observations = new TreeMap<>();
    for (StagedRow row : rows) {
      if (row.kind() != StagedRow.Kind.OPENED && row.kind() != StagedRow.Kind.CLOSED) {
        add(observations, row, row.kind().observed(), row.cells());
      }
    }
    for (StagedRow row : rows) {
      // A version implies the observation that opened it, unless the ledger holds that itself.
      if (row.kind() == StagedRow.Kind.OPENED && nothingAt(observations, row.time())) {
        add(
            observations,
            row,
            Observation.Kind.PUT,
            RowShape.restrict(row.cells(), delivery(row).traits().coverage()));
      }
    }
    for (StagedRow row : rows) {
      // Only where rows were deleted by hand does nothing explain the end of a version.
      Stamp end = new Stamp(row.time(), 0, 0);
      if (row.kind() == StagedRow.Kind.CLOSED && nothingAt(observations, row.time())) {
        observations.put(end, new Observation(end, Observation.Kind.DELETE, row.cells(), false));
      }
    }
    State state = State.of(new Timeline(shape, null, List.copyOf(observations.values())));
    List<Observation> earlier = state.past();
    earlier.forEach(observation -> past.add(head, observation));
    return new Head(head.hash(), head.key(), state.current(), Head.Past.extend(null, earlier));
  }

  private void add(
      Map<Stamp, Observation> observations, StagedRow row, Observation.Kind kind, byte[] cells) {
    Stamp stamp = new Stamp(row.time(), row.delivery(), row.line());
    observations.put(
        stamp,
        new Observation(
            stamp,
            kind,
            cells,
            kind == Observation.Kind.PUT && shape.isRegular(stamp, cells, delivery(row))));
  }

  private Delivery delivery(StagedRow row) {
    return requireNonNull(deliveries.getOrDefault(row.delivery(), deliveries.get(Delivery.STREAM)));
  }

  private static boolean nothingAt(NavigableMap<Stamp, Observation> observations, long time) {
    Stamp next = observations.ceilingKey(new Stamp(time, 0, 0));
    return next == null || next.time() != time;
  }
}
