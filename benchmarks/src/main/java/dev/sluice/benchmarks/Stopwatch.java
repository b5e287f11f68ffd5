package dev.sluice.benchmarks;

import java.time.Duration;

/** Wall time. */
final class Stopwatch {
  interface Work {
    void run() throws Exception;
  }

  private Stopwatch() {}

  static Duration time(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
