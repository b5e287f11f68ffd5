package dev.sluice.catalog.metrics;

import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The values that one look at a service has found. */
public final class Gauges {
  private final Map<String, List<MultiGauge.Row<?>>> rows = new HashMap<>();

  /** Takes the name without {@code sluice_}, and then each label's name and value. */
  public void add(String name, double value, String... labels) {
    rows.computeIfAbsent("sluice_" + name, absent -> new ArrayList<>())
        .add(MultiGauge.Row.of(Tags.of(labels), value));
  }

  Map<String, List<MultiGauge.Row<?>>> byName() {
    return rows;
  }
}
