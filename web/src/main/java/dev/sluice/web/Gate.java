package dev.sluice.web;

import dev.sluice.catalog.PostgresException;
import dev.sluice.schemas.error.UnreachableException;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets requests reach the backend once that is there, and tells them when to stop waiting. */
public final class Gate {
  /** A request that is carried out beyond this holds a thread that the probes may need. */
  private static final int REQUESTS_AT_ONCE = 128;

  public static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
  private static final long FIRST_POLL_MILLIS = 5;
  private static final long LONGEST_POLL_MILLIS = 100;

  private final Semaphore room = new Semaphore(REQUESTS_AT_ONCE);
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable Backend backend;

  /** Answers a request. */
  public interface Route {
    void answer(Context request, Backend backend) throws IOException;
  }

  Gate() {}

  public Handler to(Route route) {
    return request -> {
      Backend open = backend;
      if (open == null) {
        throw new UnreachableException("Sluice is starting");
      }
      if (!room.tryAcquire()) {
        throw new UnreachableException(
            "Cannot take more than " + REQUESTS_AT_ONCE + " requests at once");
      }
      try {
        route.answer(request, open);
      } finally {
        room.release();
      }
    };
  }

  /**
   * Asks until there is an answer. It gives none if that takes too long, the service stops or
   * Postgres goes away: what has been accepted must not be reported as failed.
   */
  public <T> Optional<T> await(Supplier<Optional<T>> question) {
    Instant deadline = Instant.now().plus(LONGEST_WAIT);
    try {
      for (long pause = FIRST_POLL_MILLIS; ; pause = Math.min(pause + 1, LONGEST_POLL_MILLIS)) {
        Optional<T> answer = question.get();
        if (answer.isPresent()
            || Instant.now().isAfter(deadline)
            || closed.await(pause, TimeUnit.MILLISECONDS)) {
          return answer;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    } catch (UnreachableException | PostgresException e) {
      return Optional.empty();
    }
  }

  public boolean isClosed() {
    return closed.getCount() == 0;
  }

  void open(Backend to) {
    backend = to;
  }

  void close() {
    closed.countDown();
  }
}
