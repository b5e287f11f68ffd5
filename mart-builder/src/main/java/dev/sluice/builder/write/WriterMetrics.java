package dev.sluice.builder.write;

import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Receipt;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;

/** What the writers report. Labels are datasets, outcomes and reject codes, so they are few. */
record WriterMetrics(MeterRegistry registry) {

  void committed(Transaction.Done batch, Duration took) {
    String dataset = batch.dataset();
    Receipt receipt = batch.receipt();
    registry
        .counter("sluice.batches", "dataset", dataset, "outcome", receipt.outcome().label())
        .increment();
    registry.timer("sluice.commit", "dataset", dataset).record(took);
    batch
        .rejects()
        .forEach(
            (code, count) ->
                registry
                    .counter("sluice.rejects", "dataset", dataset, "code", code.label())
                    .increment(count));
    if (receipt.outcome() == Receipt.Outcome.DONE) {
      Counts counts = receipt.counts();
      rows(dataset, "inserted", counts.inserted());
      rows(dataset, "updated", counts.updated());
      rows(dataset, "deleted", counts.deleted());
      rows(dataset, "unchanged", counts.unchanged());
      rows(dataset, "rejected", counts.rejected());
    }
  }

  void parked(String dataset) {
    registry.counter("sluice.batches", "dataset", dataset, "outcome", "parked").increment();
  }

  private void rows(String dataset, String outcome, long count) {
    registry
        .counter("sluice.rows", "dataset", dataset, "outcome", outcome)
        .increment((double) count);
  }
}
