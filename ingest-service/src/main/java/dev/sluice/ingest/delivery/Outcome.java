package dev.sluice.ingest.delivery;

import dev.sluice.schemas.batch.Receipt;

/** How the work on one delivery ended. */
public record Outcome(String dataset, String delivery, Receipt receipt) {
  public boolean failed() {
    return receipt.outcome() != Receipt.Outcome.DONE
        && receipt.outcome() != Receipt.Outcome.SKIPPED;
  }
}
