package dev.sluice.ingest.delivery;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.schemas.project.Project;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps loading what arrives at a project's entries, on a thread and connections of its own. */
public final class Watcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(5);
  private static final Duration LONGEST_START = Duration.ofSeconds(6);

  private final Project project;
  private final Database database;
  private final Function<Session, Courier> couriers;
  private final ReadingProgress progress;
  private final BiConsumer<Session, List<Outcome>> report;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final CompletableFuture<Boolean> caughtUp = new CompletableFuture<>();
  private final List<Watch> watches;
  private final Thread thread = new Thread(this::run, "watcher");

  /** Takes what reports outcomes, given the watcher's connection. */
  public Watcher(
      Project project,
      Database database,
      Function<Session, Courier> couriers,
      ReadingProgress progress,
      BiConsumer<Session, List<Outcome>> report) {
    this.project = project;
    this.database = database;
    this.couriers = couriers;
    this.progress = progress;
    this.report = report;
    watches = project.datasets().stream().map(dataset -> new Watch(dataset, Instant::now)).toList();
  }

  /** Returns once what was pending is loaded. Files that were just written get a moment to rest. */
  public void start() {
    thread.setDaemon(true);
    thread.start();
    caughtUp.join();
  }

  /** Gives up a load that is under way: it is whole or not at all, and the next start finds it. */
  @Override
  public void close() {
    closed.countDown();
    thread.interrupt();
    try {
      thread.join(AFTER_FAILURE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    do {
      try (Session session = database.connect();
          Courier courier = couriers.apply(session)) {
        watch(session, new Loader(project, session, courier, progress));
      } catch (RuntimeException | Error e) {
        if (!caughtUp.completeExceptionally(e) && closed.getCount() > 0) {
          LOG.warn("Cannot look for deliveries, and will try again: {}", e.toString());
        }
      }
    } while (!caughtUp.isCompletedExceptionally() && pause(AFTER_FAILURE));
  }

  private void watch(Session session, Loader loader) {
    List<Outcome> news = new ArrayList<>();
    loader.catchUp(news::add);
    Instant startedBy = Instant.now().plus(LONGEST_START);
    do {
      watches.forEach(watch -> news.addAll(watch.look(loader)));
      if (!news.isEmpty()) {
        report.accept(session, List.copyOf(news));
        news.clear();
      }
      if (watches.stream().noneMatch(Watch::isWaiting) || Instant.now().isAfter(startedBy)) {
        caughtUp.complete(true);
      }
    } while (pause(TICK));
  }

  /** Returns false once the watcher is closed. */
  private boolean pause(Duration span) {
    try {
      return !closed.await(span.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      return false;
    }
  }
}
