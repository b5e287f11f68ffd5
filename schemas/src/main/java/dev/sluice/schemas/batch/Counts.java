package dev.sluice.schemas.batch;

/** What became of a batch's rows. In {@code replace} mode, {@code deleted} counts missing keys. */
public record Counts(
    long read,
    long inserted,
    long updated,
    long deleted,
    long unchanged,
    long filtered,
    long rejected) {
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0);

  /** Counts of which none were filtered. */
  public Counts(
      long read, long inserted, long updated, long deleted, long unchanged, long rejected) {
    this(read, inserted, updated, deleted, unchanged, 0, rejected);
  }

  /** Returns the counts with so many rows left out rather than inserted. */
  public Counts filtering(long rows) {
    return plus(new Counts(0, -rows, 0, 0, 0, rows, 0));
  }

  public Counts minus(Counts other) {
    return plus(
        new Counts(
            -other.read,
            -other.inserted,
            -other.updated,
            -other.deleted,
            -other.unchanged,
            -other.filtered,
            -other.rejected));
  }

  public Counts plus(Counts other) {
    return new Counts(
        read + other.read,
        inserted + other.inserted,
        updated + other.updated,
        deleted + other.deleted,
        unchanged + other.unchanged,
        filtered + other.filtered,
        rejected + other.rejected);
  }
}
