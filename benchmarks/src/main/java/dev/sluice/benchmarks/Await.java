package dev.sluice.benchmarks;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Polls for what another process does. */
final class Await {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration PATIENCE = Duration.ofMinutes(20);

  private Await() {}

  static void until(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("Waited in vain for " + what);
      }
      Thread.sleep(POLL.toMillis());
    }
  }
}
