package dev.sluice.catalog.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps some gauges up to date on a thread of its own, so that a scrape never waits for a service.
 * While that service fails, they have no values rather than old ones.
 */
public final class Sampler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Sampler.class);
  private static final Duration PAUSE = Duration.ofSeconds(10);

  private final String service;
  private final Consumer<Gauges> look;
  private final MeterRegistry registry;
  private final Map<String, MultiGauge> published = new HashMap<>();
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread daemon = new Thread(task, "sluice-metrics");
            daemon.setDaemon(true);
            return daemon;
          });
  private volatile long succeededNanos = System.nanoTime();
  private boolean failing;

  public Sampler(String service, Consumer<Gauges> look, MeterRegistry registry) {
    this.service = service;
    this.look = look;
    this.registry = registry;
    Gauge.builder("sluice_sample_age_seconds", () -> (System.nanoTime() - succeededNanos) / 1e9)
        .tag("of", service)
        .register(registry);
  }

  /** Samples now and then, until closed. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public Sampler start() {
    thread.scheduleWithFixedDelay(this::sample, 0, PAUSE.toMillis(), TimeUnit.MILLISECONDS);
    return this;
  }

  public void sample() {
    try {
      Gauges found = new Gauges();
      look.accept(found);
      publish(found);
      succeededNanos = System.nanoTime();
      failing = false;
    } catch (RuntimeException e) {
      publish(new Gauges());
      if (!failing && !thread.isShutdown()) {
        LOG.warn("Cannot read the metrics of {}: {}", service, e.getMessage());
      }
      failing = true;
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void publish(Gauges found) {
    found
        .byName()
        .keySet()
        .forEach(
            name ->
                published.computeIfAbsent(
                    name, absent -> MultiGauge.builder(name).register(registry)));
    published.forEach(
        (name, gauge) -> gauge.register(found.byName().getOrDefault(name, List.of()), true));
  }
}
