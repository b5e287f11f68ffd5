package dev.sluice.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The times of each piece of work, first at a tenth of its size and then at all of it. */
final class Growth {
  private final Map<String, List<Duration>> times = new LinkedHashMap<>();

  void time(String title, Stopwatch.Work work) throws Exception {
    add(title, Stopwatch.time(work));
  }

  void add(String title, Duration time) {
    System.err.println(title + ": " + time.toMillis() + " ms");
    times.computeIfAbsent(title, unused -> new ArrayList<>()).add(time);
  }

  void print(long rows, long seed, String machine) {
    System.out.printf(
        Locale.ROOT,
        "%,d rows, seed %d. One run, every load checked.%n%s%n| | A tenth | All | Growth |%n|---|--:|--:|--:|%n",
        rows,
        seed,
        machine);
    times.forEach(Growth::line);
  }

  private static void line(String title, List<Duration> sizes) {
    double small = sizes.get(0).toMillis() / 1e3;
    double large = sizes.get(1).toMillis() / 1e3;
    System.out.printf(
        Locale.ROOT, "| %s | %.1f s | %.1f s | %.1f |%n", title, small, large, large / small);
  }
}
