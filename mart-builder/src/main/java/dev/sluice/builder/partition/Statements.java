package dev.sluice.builder.partition;

import static java.util.stream.Collectors.toSet;

import dev.sluice.builder.history.Observation;
import dev.sluice.builder.history.RowShape;
import dev.sluice.builder.history.Stamp;
import dev.sluice.builder.history.Sweep;
import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.Keyed;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.project.Micros;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a key's rows in a batch into what the batch says about that key. */
final class Statements {
  private final Delivery delivery;
  private final RowShape shape;
  private final Duplicates duplicates;
  private final ChangeStream changes;
  private final boolean replay;
  private final long batch;

  /** The times of the whole tables, with which a streamed row's version would not show a tie. */
  private final Set<Long> sweepTimes;

  Statements(Plan plan, Delivery delivery, ChangeStream changes) {
    this.delivery = delivery;
    this.changes = changes;
    shape = new RowShape(plan.definition());
    duplicates = new Duplicates(plan.definition());
    replay = plan.action() instanceof Action.Replay;
    batch = delivery.streaming() ? plan.lastBatch() + 1 : delivery.id();
    sweepTimes =
        plan.sweeps().stream()
            .filter(sweep -> delivery.streaming())
            .map(Sweep::time)
            .collect(toSet());
  }

  /**
   * Returns the one thing that a whole table says about a key.
   *
   * @param earlier what the delivery said before its rejected rows were replayed
   */
  List<Observation> ofWholeTable(Keyed key, List<StagedRow> rows, @Nullable Observation earlier) {
    Sweep sweep = Sweep.of(delivery);
    byte[] given =
        earlier != null && earlier.kind() == Observation.Kind.PUT ? earlier.cells() : null;
    StagedRow first = null;
    for (StagedRow row : rows) {
      if (row.kind() != StagedRow.Kind.PUT) {
        continue;
      }
      if (given == null) {
        first = row;
        given = row.cells();
        changes.measure(row);
      } else if (duplicates.differs(given, row)) {
        changes.duplicate(duplicates.reject(first == null ? 0 : first.line(), row));
      } else {
        changes.tally().unchanged();
        changes.measure(row);
      }
    }
    if (first != null) {
      return List.of(observation(first, 0));
    }
    if (replay) {
      return List.of();
    }
    return List.of(
        rows.isEmpty() ? sweep.missing(shape.keyRow(key.key())) : observation(rows.get(0), 0));
  }

  /** Returns each of a key's changes, in order. */
  List<Observation> ofMutations(List<StagedRow> rows) {
    // Lines are kept only where they order something, now or when a rejected row is replayed.
    boolean ordered = replay || (rows.size() > 1 && mayTie(rows));
    List<Observation> said = new ArrayList<>(rows.size());
    for (StagedRow row : rows) {
      if (row.kind() != StagedRow.Kind.KEEP) {
        said.add(observation(row, ordered ? row.line() : 0));
        changes.measure(row);
      }
    }
    said.sort(Observation.IN_ORDER);
    return said;
  }

  private boolean mayTie(List<StagedRow> rows) {
    return rows.stream().anyMatch(row -> row.kind() == StagedRow.Kind.KEEP)
        || rows.stream().mapToLong(this::time).distinct().count() < rows.size();
  }

  private Observation observation(StagedRow row, long line) {
    Stamp stamp = new Stamp(time(row), batch, line);
    return new Observation(
        stamp,
        row.kind().observed(),
        row.cells(),
        row.kind() == StagedRow.Kind.PUT
            && shape.isRegular(stamp, row.cells(), delivery)
            && (sweepTimes.isEmpty() || !sweepTimes.contains(stamp.time())));
  }

  private long time(StagedRow row) {
    return row.time() == Micros.NEVER ? delivery.time() : row.time();
  }
}
