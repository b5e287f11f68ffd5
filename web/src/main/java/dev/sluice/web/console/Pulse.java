package dev.sluice.web.console;

import static java.util.stream.Collectors.toMap;

import dev.sluice.catalog.SessionPool;
import dev.sluice.catalog.Status;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.InputTopics;
import dev.sluice.schemas.project.Project;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at the lag and the counts of rows now and then, so that no page waits for Kafka. */
public final class Pulse implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pulse.class);
  private static final Duration BETWEEN_SAMPLES = Duration.ofSeconds(5);
  private static final int SAMPLES = 13;

  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private volatile List<Sample> samples = List.of();
  private volatile Optional<Long> lag = Optional.empty();
  private volatile Optional<String> problem = Optional.empty();

  private record Sample(Instant time, Map<String, Long> rowsRead) {}

  public Pulse(Project project, SessionPool sessions, Cluster cluster) {
    Future<?> unused =
        thread.scheduleWithFixedDelay(
            () -> sample(project, sessions, cluster),
            0,
            BETWEEN_SAMPLES.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  /** Returns how many records of all topics are not in Postgres yet. */
  Optional<Long> lag() {
    return lag;
  }

  /** Says what kept the last look from succeeding. */
  Optional<String> problem() {
    return problem;
  }

  /** Returns the rows read in a second, over about the last minute. */
  double rate(String dataset) {
    List<Sample> recent = samples;
    if (recent.size() < 2) {
      return 0;
    }
    Sample first = recent.get(0);
    Sample last = recent.get(recent.size() - 1);
    return Math.max(
            0, last.rowsRead.getOrDefault(dataset, 0L) - first.rowsRead.getOrDefault(dataset, 0L))
        * 1000d
        / Duration.between(first.time, last.time).toMillis();
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void sample(Project project, SessionPool sessions, Cluster cluster) {
    try {
      sessions.run(
          session -> {
            Map<String, Long> rows =
                session
                    .query(
                        "SELECT dataset, sum(rows_read) FROM "
                            + session.names().meta("deliveries")
                            + " WHERE status <> 'refused' GROUP BY 1",
                        row -> Map.entry(row.getString(1), row.getLong(2)))
                    .stream()
                    .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
            samples =
                Stream.concat(
                        samples.stream().skip(samples.size() / SAMPLES),
                        Stream.of(new Sample(Instant.now(), rows)))
                    .toList();
            long events =
                new InputTopics(cluster)
                    .lags(project, session).values().stream().reduce(0L, Long::sum);
            lag =
                Status.lag(session, cluster)
                    .map(inner -> events + inner.batches() + inner.mutations() + inner.changes());
          });
      problem = Optional.empty();
    } catch (RuntimeException e) {
      LOG.debug("Could not measure the lag", e);
      lag = Optional.empty();
      problem = Optional.ofNullable(e.getMessage());
    }
  }
}
