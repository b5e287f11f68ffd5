package dev.sluice.ingest.publish;

import dev.sluice.schemas.error.UnreachableException;

/** Waits between two looks at something. */
public final class Pause {
  private Pause() {}

  /** Throws {@link UnreachableException} if the thread is interrupted. */
  public static void millis(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnreachableException("Stopped waiting", e);
    }
  }
}
