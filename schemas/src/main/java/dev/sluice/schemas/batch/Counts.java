package dev.sluice.schemas.batch;

/** What became of a batch's rows. In {@code replace} mode, {@code deleted} counts missing keys. */
public record Counts(long read, long inserted, long updated, long deleted, long unchanged, long rejected) {
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0);

  public Counts plus(Counts other) {
    return new Counts(read + other.read, inserted + other.inserted, updated + other.updated, deleted + other.deleted, unchanged + other.unchanged, rejected + other.rejected);
  }
}
