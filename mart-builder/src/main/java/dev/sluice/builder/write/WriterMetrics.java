package dev.sluice.builder.write;

import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Micros;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** What the writers report. Labels are datasets, outcomes and reject codes, so they are few. */
public final class WriterMetrics {
  private static final Duration[] FRESHNESS_BUCKETS =
      LongStream.of(250, 500, 1000, 2000, 5000, 15_000, 60_000, 300_000, 900_000, 3_600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterRegistry registry;

  public WriterMetrics(MeterRegistry registry) {
    this.registry = registry;
  }

  /** Shows a dataset's counters at zero. Prometheus misses a rise with which a series begins. */
  public void declare(String dataset) {
    rows(dataset, Counts.NONE);
    Arrays.stream(RejectCode.values()).forEach(code -> rejects(dataset, code));
    Arrays.stream(Receipt.Outcome.values()).forEach(outcome -> batches(dataset, outcome));
    commit(dataset);
    freshness(dataset);
  }

  void committed(Transaction.Done batch, Duration took) {
    String dataset = batch.dataset();
    Receipt receipt = batch.receipt();
    batches(dataset, receipt.outcome()).increment();
    commit(dataset).record(took);
    batch.rejects().forEach((code, count) -> rejects(dataset, code).increment(count.doubleValue()));
    if (receipt.outcome() == Receipt.Outcome.DONE) {
      rows(dataset, receipt.counts());
      // Another machine's clock may be ahead.
      batch
          .takenAt()
          .ifPresent(
              micros ->
                  freshness(dataset)
                      .record(
                          Math.max(0, Micros.of(Instant.now()) - micros), TimeUnit.MICROSECONDS));
    }
  }

  void parked(String dataset) {
    batches(dataset, Receipt.Outcome.PARKED).increment();
  }

  private void rows(String dataset, Counts counts) {
    Map.of(
            "inserted",
            counts.inserted(),
            "updated",
            counts.updated(),
            "deleted",
            counts.deleted(),
            "unchanged",
            counts.unchanged(),
            "filtered",
            counts.filtered(),
            "rejected",
            counts.rejected())
        .forEach(
            (outcome, count) ->
                registry
                    .counter("sluice.rows", "dataset", dataset, "outcome", outcome)
                    .increment(count.doubleValue()));
  }

  private Counter batches(String dataset, Receipt.Outcome outcome) {
    return registry.counter("sluice.batches", "dataset", dataset, "outcome", outcome.label());
  }

  private Counter rejects(String dataset, RejectCode code) {
    return registry.counter("sluice.rejects", "dataset", dataset, "code", code.label());
  }

  private Timer commit(String dataset) {
    return registry.timer("sluice.commit", "dataset", dataset);
  }

  private Timer freshness(String dataset) {
    return Timer.builder("sluice.freshness")
        .tag("dataset", dataset)
        .serviceLevelObjectives(FRESHNESS_BUCKETS)
        .register(registry);
  }
}
