package dev.sluice.cli.fault.rig;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Threads and waits. */
final class Background {
  interface Work {
    void run() throws Exception;
  }

  private Background() {}

  static CompletableFuture<Void> run(String name, Work work) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
                done.complete(null);
              } catch (Exception | AssertionError e) {
                done.completeExceptionally(e);
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
    return done;
  }

  /** For work that ends by failing, as a loop over a socket does. */
  @SuppressWarnings("FutureReturnValueIgnored")
  static void detach(String name, Work work) {
    run(name, work);
  }

  static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Waits for what is bound to happen, however busy the machine. */
  static void until(String what, Callable<Boolean> condition) {
    await(what)
        .atMost(Duration.ofSeconds(Long.getLong("sluice.patience", 240)))
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .dontCatchUncaughtExceptions()
        .until(condition);
  }
}
