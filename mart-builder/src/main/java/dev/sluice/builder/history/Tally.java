package dev.sluice.builder.history;

import dev.sluice.schemas.batch.Counts;

/** Counts what a batch's rows did. */
public final class Tally {
  private long inserted;
  private long updated;
  private long deleted;
  private long unchanged;
  private long rejected;

  public void inserted() {
    inserted++;
  }

  public void unchanged() {
    unchanged++;
  }

  public void rejected() {
    rejected++;
  }

  void updated() {
    updated++;
  }

  void deleted() {
    deleted++;
  }

  public Counts counts() {
    return new Counts(0, inserted, updated, deleted, unchanged, rejected);
  }
}
