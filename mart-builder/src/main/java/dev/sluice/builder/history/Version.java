package dev.sluice.builder.history;

import java.util.Comparator;

import java.util.Arrays;
import dev.sluice.schemas.project.Micros;

/**
 * A row, and the span in which it holds.
 *
 * @param opener what began it
 * @param to {@link Micros#NEVER} while it is current
 */
public record Version(Observation opener, long to, byte[] row) {
  static final Comparator<Version> IN_ORDER = Comparator.comparingLong(Version::from);

  public long from() {
    return opener.stamp().time();
  }

  public long delivery() {
    return opener.stamp().delivery();
  }

  public boolean current() {
    return to == Micros.NEVER;
  }

  /** Tells whether Postgres would hold the same row for both. */
  boolean sameAs(Version other) {
    return from() == other.from() && to == other.to && delivery() == other.delivery() && Arrays.equals(row, other.row);
  }
}
