package dev.sluice.builder.history;

import java.util.Comparator;
import dev.sluice.schemas.batch.Coverage;
import dev.sluice.schemas.batch.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * A whole-table delivery. It says something about every key, and what merely confirms a key's state
 * is not stored.
 *
 * @param complete whether a key that it lacks is deleted
 */
public record Sweep(long time, long delivery, boolean complete, Coverage coverage) {
  public static final Comparator<Sweep> IN_ORDER = Comparator.comparing(Sweep::stamp);

  public static Sweep of(Delivery delivery) {
    return new Sweep(delivery.time(), delivery.id(), delivery.traits().complete(), delivery.traits().coverage());
  }

  public Stamp stamp() {
    return new Stamp(time, delivery, 0);
  }

  /** Returns what it says about a key that it lacks. */
  public Observation missing(byte[] keyRow) {
    return new Observation(stamp(), ofMissing(), keyRow, false);
  }

  /** Returns what it said about a key for which nothing was stored, given the row before it. */
  Observation confirmation(byte @Nullable [] row, byte[] keyRow) {
    return row == null ? missing(keyRow) : new Observation(stamp(), Observation.Kind.PUT, RowShape.restrict(row, coverage), true);
  }

  /** Tells whether what it said is a mere {@link #confirmation} of the row before it. */
  boolean confirms(Observation said, byte @Nullable [] row, RowShape shape) {
    return row == null ? said.kind() == ofMissing() : said.regular() && shape.agrees(row, said.cells());
  }

  private Observation.Kind ofMissing() {
    return complete ? Observation.Kind.DELETE : Observation.Kind.KEEP;
  }
}
