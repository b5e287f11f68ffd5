package dev.sluice.builder.topology;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.TaskMetadata;
import org.apache.kafka.streams.ThreadMetadata;

/**
 * A few of the metrics of Kafka Streams and RocksDB, for the whole process. Kafka's own labels name
 * threads and tasks, and change with every start.
 */
final class StreamsMetrics implements AutoCloseable {
  private static final String THREADS = "stream-thread-metrics";
  private static final String STORES = "stream-state-metrics";

  private final KafkaStreams streams;
  private final MeterRegistry registry;
  private final List<Meter> meters = new ArrayList<>();

  StreamsMetrics(KafkaStreams streams, File stateDirectory, MeterRegistry registry) {
    this.streams = streams;
    this.registry = registry;
    gauge("streams_running", () -> streams.state() == KafkaStreams.State.RUNNING ? 1 : 0);
    gauge("streams_tasks", () -> tasks(ThreadMetadata::activeTasks), "kind", "active");
    gauge("streams_tasks", () -> tasks(ThreadMetadata::standbyTasks), "kind", "standby");
    counter("streams_records", THREADS, "process-total");
    gauge("rocksdb_file_bytes", () -> values(STORES, "total-sst-files-size").sum());
    // The stores share one cache, to which their write buffers are charged too.
    gauge("rocksdb_memory_bytes", () -> values(STORES, "block-cache-usage").max().orElse(0));
    gauge("rocksdb_budget_bytes", () -> values(STORES, "block-cache-capacity").max().orElse(0));
    gauge(
        "rocksdb_pending_compaction_bytes",
        () -> values(STORES, "estimate-pending-compaction-bytes").sum());
    gauge(
        "state_free_ratio",
        () -> (double) stateDirectory.getUsableSpace() / stateDirectory.getTotalSpace());
  }

  @Override
  public void close() {
    meters.forEach(registry::remove);
  }

  private void gauge(String name, Supplier<Number> value, String... labels) {
    meters.add(Gauge.builder("sluice_" + name, value).tags(labels).register(registry));
  }

  private void counter(String name, String group, String metric) {
    meters.add(
        FunctionCounter.builder("sluice_" + name, this, self -> self.values(group, metric).sum())
            .register(registry));
  }

  private int tasks(Function<ThreadMetadata, Set<TaskMetadata>> kind) {
    return streams.metadataForLocalThreads().stream().map(kind).mapToInt(Set::size).sum();
  }

  private DoubleStream values(String group, String name) {
    return streams.metrics().values().stream()
        .filter(
            metric ->
                metric.metricName().name().equals(name)
                    && metric.metricName().group().equals(group))
        .mapToDouble(metric -> ((Number) metric.metricValue()).doubleValue())
        .filter(Double::isFinite);
  }
}
