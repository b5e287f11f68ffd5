package dev.sluice.builder.write;

import static java.util.Objects.requireNonNull;

import dev.sluice.builder.history.Change;
import dev.sluice.builder.history.Revision;
import dev.sluice.builder.history.Sweep;
import dev.sluice.builder.plan.Plan;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.row.Timestamps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes the rows of a dataset with no key, where a delivery's rows come and go together. In {@code
 * replace} mode they are current until the next delivery's time.
 */
final class KeylessWriter implements RowWriter {
  private static final String OF_SWEEP = "_delivery = %s AND _valid_from = '%s'";

  private final Target target;
  private final Session session;
  private final Revision revision;
  private final VersionTable current;
  private final VersionTable closed;
  private final CopyBuffer rows;
  private final String lineEnd;

  KeylessWriter(Target target, Plan plan) {
    this.target = target;
    session = target.session;
    revision = plan.revision();
    current = VersionTable.current(target);
    closed = VersionTable.closed(target);
    // Rows are taken back first, since their replacements have the same name.
    plan.action().withdrawn().ifPresent(this::withdraw);
    long end =
        plan.action()
            .subject()
            .map(delivery -> end(Sweep.of(delivery), revision.after()))
            .orElse(Micros.NEVER);
    rows = (end == Micros.NEVER ? current : closed).copy();
    lineEnd = end == Micros.NEVER ? "\n" : "\t" + Timestamps.utc(end) + "\n";
  }

  @Override
  public void write(Change change) {
    target.appendVersion(change, rows.line()).put(lineEnd);
  }

  @Override
  public Counts finish(Counts counts) {
    rows.flush();
    Map<Long, Long> formerEnds = ends(revision.before());
    Map<Long, Long> ends = ends(revision.after());
    for (Sweep sweep : revision.after()) {
      Long former = formerEnds.get(sweep.delivery());
      long end = requireNonNull(ends.get(sweep.delivery()));
      if (former != null && former != end) {
        move(sweep, former, end);
      }
    }
    int place = revision.added().map(revision.after()::indexOf).orElse(0);
    long superseded =
        place == 0
            ? 0
            : session.count(
                "SELECT count(*) FROM "
                    + target.closed()
                    + " WHERE "
                    + rowsOf(revision.after().get(place - 1)));
    return counts.plus(new Counts(0, 0, 0, superseded, 0, 0));
  }

  private void withdraw(Delivery delivery) {
    if (target.definition.mode() == Mode.APPEND) {
      current.delete("WHERE _delivery = " + session.literal(delivery.name()));
    } else {
      current.delete("WHERE " + rowsOf(Sweep.of(delivery)));
      closed.delete("WHERE " + rowsOf(Sweep.of(delivery)));
    }
  }

  private void move(Sweep sweep, long formerEnd, long end) {
    if (end == Micros.NEVER) {
      closed.move(rowsOf(sweep), current, Optional.empty());
      return;
    }
    String validTo = "'" + Timestamps.utc(end) + "'";
    if (formerEnd == Micros.NEVER) {
      current.move(rowsOf(sweep), closed, Optional.of(validTo));
    } else {
      closed.update("_valid_to = " + validTo, Optional.empty(), rowsOf(sweep));
    }
  }

  private String rowsOf(Sweep sweep) {
    return OF_SWEEP.formatted(
        session.literal(target.deliveryName(sweep.delivery())), Timestamps.utc(sweep.time()));
  }

  private static long end(Sweep sweep, List<Sweep> sweeps) {
    return ends(sweeps).getOrDefault(sweep.delivery(), Micros.NEVER);
  }

  /** Returns, by delivery, when its rows give way to the next one's. */
  private static Map<Long, Long> ends(List<Sweep> sweeps) {
    Map<Long, Long> ends = new HashMap<>();
    for (int i = 0; i < sweeps.size(); i++) {
      ends.put(
          sweeps.get(i).delivery(),
          i + 1 < sweeps.size() ? sweeps.get(i + 1).time() : Micros.NEVER);
    }
    return ends;
  }
}
