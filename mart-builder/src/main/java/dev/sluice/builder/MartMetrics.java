package dev.sluice.builder;

import static java.util.stream.Collectors.toMap;

import dev.sluice.catalog.ledger.MartStates;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Publishes whether each mart is stale, and for how long. */
final class MartMetrics implements AutoCloseable {
  private final MultiGauge stale;
  private final MultiGauge age;
  private volatile Map<String, MartStates.State> states = Map.of();

  MartMetrics(MeterRegistry registry) {
    stale =
        MultiGauge.builder("sluice.mart.stale")
            .description("1 while a mart differs from its query")
            .register(registry);
    age =
        MultiGauge.builder("sluice.mart.age")
            .baseUnit("seconds")
            .description("For how long a mart has been stale")
            .register(registry);
  }

  void show(List<MartStates.State> marts) {
    states = marts.stream().collect(toMap(MartStates.State::name, mart -> mart));
    stale.register(rows(mart -> mart.stale() ? 1 : 0));
    age.register(rows(MartStates.State::ageSeconds));
  }

  @Override
  public void close() {
    show(List.of());
  }

  private List<MultiGauge.Row<?>> rows(ToLongFunction<MartStates.State> value) {
    return states.keySet().stream()
        .<MultiGauge.Row<?>>map(
            mart ->
                MultiGauge.Row.of(
                    Tags.of("mart", mart),
                    this,
                    self ->
                        Optional.ofNullable(self.states.get(mart))
                            .map(value::applyAsLong)
                            .orElse(0L)))
        .toList();
  }
}
