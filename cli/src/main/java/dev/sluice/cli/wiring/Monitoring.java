package dev.sluice.cli.wiring;

import dev.sluice.builder.write.WriterMetrics;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.metrics.Gauges;
import dev.sluice.catalog.metrics.KafkaGauges;
import dev.sluice.catalog.metrics.LedgerGauges;
import dev.sluice.catalog.metrics.Sampler;
import dev.sluice.ingest.cdc.SourceDatabase;
import dev.sluice.ingest.delivery.Outcome;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.SourceSettings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The metrics of a service beyond those that its parts count themselves. */
final class Monitoring implements AutoCloseable {
  private final MeterRegistry registry;
  private final JvmGcMetrics collections = new JvmGcMetrics();
  private final List<Sampler> samplers = new ArrayList<>();

  Monitoring(MeterRegistry registry) {
    this.registry = registry;
    Stream.of(
            collections,
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
  }

  /** Both roles report these, so that each can tell what piles up while the other is down. */
  void start(Project project, Database database, Cluster cluster) {
    for (Dataset dataset : project.datasets()) {
      new WriterMetrics(registry).declare(dataset.name());
      failedFiles(dataset.name(), registry);
    }
    sample("postgres", new LedgerGauges(database, project));
    sample("kafka", new KafkaGauges(database, cluster, project));
  }

  /** For the ingest role alone, since a builder may have no way to the sources. */
  void addSources(Project project) {
    for (SourceSettings.Cdc source : SourceDatabases.of(project)) {
      sample(
          "source " + source.name(),
          gauges -> {
            try (SourceDatabase database = SourceDatabases.connect(project, source)) {
              gauges.add(
                  "slot_retained_bytes",
                  (double) database.retainedBytes(),
                  "source",
                  source.name());
            }
          });
    }
  }

  /**
   * Counts the watched files that failed, of which the ledger knows only those that reached Kafka.
   */
  static void count(List<Outcome> outcomes, MeterRegistry registry) {
    outcomes.stream()
        .filter(Outcome::failed)
        .forEach(outcome -> failedFiles(outcome.dataset(), registry).increment());
  }

  @Override
  public void close() {
    samplers.forEach(Sampler::close);
    collections.close();
  }

  private void sample(String service, Consumer<Gauges> look) {
    samplers.add(new Sampler(service, look, registry).start());
  }

  private static Counter failedFiles(String dataset, MeterRegistry registry) {
    return registry.counter("sluice.failed.files", "dataset", dataset);
  }
}
