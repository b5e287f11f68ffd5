package dev.sluice.embedded;

import java.io.IOException;
import java.time.Duration;

/** Waits for what other processes do. */
final class Poll {
  /** Long enough for crash recovery or the last checkpoint of a large database. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private static final long INTERVAL_MILLIS = 10;

  interface Condition {
    boolean holds() throws IOException;
  }

  private Poll() {}

  static void until(String event, Condition condition) throws IOException {
    long start = System.nanoTime();
    while (!condition.holds()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new EmbeddedException(
            "Gave up after " + PATIENCE.toMinutes() + " minutes of waiting for " + event);
      }
      try {
        Thread.sleep(INTERVAL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new EmbeddedException("Interrupted while waiting for " + event);
      }
    }
  }
}
