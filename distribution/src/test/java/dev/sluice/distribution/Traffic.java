package dev.sluice.distribution;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/**
 * A client that posts made-up events without pause, and sends a request again until it is taken.
 */
final class Traffic {
  /** The good events of a request. One more is bad. */
  static final int EVENTS = 100;

  /** So many orders there are, each changed again and again. */
  static final int ORDERS = 1000;

  private final String token;
  private final List<Pod> pods;
  private final FutureTask<Long> rounds = new FutureTask<>(this::run);
  private volatile boolean stopped;
  private int calls;

  /** Takes the pods to try in turn, whether or not they run. */
  Traffic(String token, List<Pod> pods) {
    this.token = token;
    this.pods = pods;
    Thread thread = new Thread(rounds);
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns how many good events each dataset was sent. They are numbered from 0. */
  long stop() throws Exception {
    stopped = true;
    return rounds.get() * EVENTS;
  }

  private long run() throws InterruptedException {
    long round = 0;
    for (; !stopped; round++) {
      post("payments", round, n -> "{\"id\": %d, \"amount\": 1}".formatted(n));
      post(
          "orders",
          round,
          n -> "{\"id\": %d, \"customer\": %d, \"amount\": %d}".formatted(n % ORDERS, n % 2, n));
    }
    return round;
  }

  private void post(String dataset, long round, LongFunction<String> event)
      throws InterruptedException {
    String body =
        LongStream.range(round * EVENTS, (round + 1) * EVENTS)
                .mapToObj(event)
                .collect(joining("\n"))
            + "\n{\"id\": \"none\"}\n";
    int status;
    do {
      Thread.sleep(50);
      status =
          Http.status(
              Http.to(pods.get(calls++ % pods.size()).port, "/v1/datasets/" + dataset + "/events")
                  .header("Authorization", "Bearer " + token)
                  .header("Idempotency-Key", "round-" + round)
                  .header("Content-Type", "application/x-ndjson")
                  .POST(HttpRequest.BodyPublishers.ofString(body)));
      assertThat(status).isIn(0, 202, 429, 503);
    } while (status != 202);
  }
}
