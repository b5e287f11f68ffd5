package dev.sluice.builder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.catalog.ledger.MartStates;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MartMetricsTest {
  @Test
  void showsEachMartAsItLastStood() {
    SimpleMeterRegistry registry = new SimpleMeterRegistry();
    try (MartMetrics metrics = new MartMetrics(registry)) {
      metrics.show(List.of(state("a", false, 0), state("gone", false, 0)));
      metrics.show(List.of(state("a", true, 42)));

      assertThat(registry.get("sluice.mart.stale").gauges())
          .singleElement()
          .matches(gauge -> gauge.value() == 1);
      assertThat(registry.get("sluice.mart.age").tag("mart", "a").gauge().value()).isEqualTo(42);
    }
  }

  private static MartStates.State state(String mart, boolean stale, long ageSeconds) {
    return new MartStates.State(
        mart, "delta", stale, Optional.empty(), ageSeconds, Optional.empty(), Optional.empty());
  }
}
