package dev.sluice.builder.history;

import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One thing that was said about a key.
 *
 * @param cells a row in which the cells that were not given are unset
 * @param regular whether a version that it opens tells all about it, given its delivery
 */
public record Observation(Stamp stamp, Kind kind, byte[] cells, boolean regular) {

  /** The order is a stored format. */
  public enum Kind {
    PUT,
    DELETE,
    /** A whole-table delivery neither confirmed nor deleted the key. */
    KEEP
  }

  public static final Comparator<Observation> IN_ORDER = Comparator.comparing(Observation::stamp);

  /** Returns the key's row after this, given the row before; null is no row. */
  public byte @Nullable [] applyTo(byte @Nullable [] row, RowShape shape) {
    return switch (kind) {
      case PUT -> shape.apply(row, cells);
      case DELETE -> null;
      case KEEP -> row;
    };
  }

  boolean sameAs(Observation other) {
    return stamp.equals(other.stamp) && kind == other.kind && Arrays.equals(cells, other.cells);
  }
}
