package dev.sluice.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Repeated measurements of one thing. */
final class Times {
  private final List<Double> seconds = new ArrayList<>();

  void add(Duration time) {
    seconds.add(time.toNanos() / 1e9);
    Collections.sort(seconds);
  }

  double median() {
    return (seconds.get((seconds.size() - 1) / 2) + seconds.get(seconds.size() / 2)) / 2;
  }

  /** Returns the median and the range. */
  String describe() {
    return String.format(
        Locale.ROOT,
        median() < 0.2 ? "%.3f s (%.3f-%.3f)" : "%.2f s (%.2f-%.2f)",
        median(),
        seconds.get(0),
        seconds.get(seconds.size() - 1));
  }
}
