package dev.sluice.ingest.origin;

import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.error.UnreachableException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Objects;

/** Tries again where the network or a server may fail only for a moment. */
final class Retry {
  private static final int ATTEMPTS = 4;
  private static final long FIRST_PAUSE_MILLIS = 250;

  /** How long a server may take to connect, or stay silent. */
  static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** Work whose {@link IOException} is worth another try. */
  interface Attempt<T> {
    T run() throws IOException;
  }

  private Retry() {}

  /** Fails with an {@link UnreachableException} after the last attempt. */
  static <T> T run(String location, Attempt<T> attempt) throws NoSuchFileException {
    for (int done = 1; ; done++) {
      try {
        return attempt.run();
      } catch (NoSuchFileException e) {
        throw e;
      } catch (IOException e) {
        if (done == ATTEMPTS || !pause(FIRST_PAUSE_MILLIS << (done - 1))) {
          throw new UnreachableException(
              "Cannot fetch %s in %d attempts: %s"
                  .formatted(location, done, Objects.toString(e.getMessage(), e.toString())),
              e);
        }
      }
    }
  }

  /** As {@link #run}, for a listing, which must be there. */
  static <T> T listing(String location, Attempt<T> attempt) {
    try {
      return run(location, attempt);
    } catch (NoSuchFileException e) {
      throw new RefusedException("Cannot list " + location + ": there is no such place", e);
    }
  }

  /** Returns the failure for an HTTP status, or throws it if another try would be in vain. */
  static IOException failure(int status, String location) {
    if (status == 404 || status == 410) {
      return new NoSuchFileException(location);
    }
    if (status >= 500 || status == 408 || status == 429) {
      return new IOException("the server answers with status " + status);
    }
    throw new RefusedException(
        "Cannot read %s: the server answers with status %d%s"
            .formatted(
                location,
                status,
                status == 401 || status == 403 ? "; check the credentials and their rights" : ""));
  }

  private static boolean pause(long millis) {
    try {
      Thread.sleep(millis);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
