package dev.sluice.cli.fault.rig;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.cli.fault.Signals;
import dev.sluice.schemas.error.UnreachableException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Sends the steps of some flows, while a reader inspects one snapshot after another. */
final class Traffic implements AutoCloseable {
  final AtomicLong snapshots = new AtomicLong();
  private final Rig rig;
  private final Map<Flow, Marks> flows = new LinkedHashMap<>();
  private final List<CompletableFuture<Void>> senders = new ArrayList<>();
  private final CompletableFuture<Void> reader;
  private volatile boolean sending = true;
  private volatile boolean closed;

  private static final class Marks {
    final AtomicInteger begun = new AtomicInteger();
    volatile long visible;
  }

  Traffic(Rig rig, List<Flow> all) {
    this.rig = rig;
    all.forEach(flow -> flows.put(flow, new Marks()));
    flows.forEach((flow, marks) -> senders.add(Background.run("sender", () -> send(flow, marks))));
    reader = Background.run("reader", this::read);
  }

  /** Defines every flow and the marts, has the services started, and begins once they are up. */
  static Traffic full(Rig rig, long seed, int replicas, Background.Work startServices)
      throws Exception {
    Purchases purchases = new Purchases(rig, seed);
    Customers customers = new Customers(rig, seed + 1, replicas);
    Prices prices = new Prices(rig, seed + 2);
    Bank bank = new Bank(rig, seed + 3);
    List<Flow> all =
        List.of(
            purchases,
            customers,
            prices,
            bank,
            new JoinedMarts(purchases, customers, prices, bank));
    rig.define(all);
    JoinedMarts.define(rig.project);
    startServices.run();
    Background.until(
        "the source's snapshot",
        () -> rig.holds("SELECT true FROM accounts LEFT JOIN payments ON false LIMIT 1"));
    try (Session session = rig.connect()) {
      JoinedMarts.buildOn(session);
    }
    return new Traffic(rig, all);
  }

  /** Waits until the reader has seen, of every flow, a step that begins after now. */
  Duration awaitProgress() {
    Instant start = Instant.now();
    Map<Flow, Integer> due = new HashMap<>();
    flows.forEach((flow, marks) -> due.put(flow, marks.begun.get() + 1));
    try {
      Background.until(
          "progress",
          () -> {
            checkThreads();
            due.entrySet().removeIf(step -> flows.get(step.getKey()).visible >= step.getValue());
            return due.isEmpty();
          });
    } catch (org.awaitility.core.ConditionTimeoutException e) {
      Signals.dumpThreads(rig.services().map(Child::handle).toList());
      // Commands run in this process.
      Stream.of(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false))
          .filter(thread -> thread.getThreadName().matches("sender|change|nemesis"))
          .forEach(thread -> System.out.println(Arrays.toString(thread.getStackTrace())));
      System.out.println(
          Instant.now() + " Stuck: " + due + ". The services' logs show their threads");
      Background.sleep(1000);
      throw new AssertionError("Stuck: " + due + ", with " + rig.violations, e);
    }
    return Duration.between(start, Instant.now());
  }

  /** Stops sending, compares Postgres with the models, and returns the number of rows compared. */
  long finish() {
    sending = false;
    Background.until("the last steps", () -> senders.stream().allMatch(CompletableFuture::isDone));
    checkThreads();
    Background.until("the last rows", () -> rig.command("run"));
    long rows = 0;
    try (Session session = rig.connect()) {
      for (Flow flow : flows.keySet()) {
        for (var expected : flow.expected().entrySet()) {
          Rows.compare(session, expected.getKey(), expected.getValue())
              .forEach(difference -> rig.violations.add("at the end: " + difference));
          rows += expected.getValue().size();
        }
      }
      Rows.none(
              session,
              "rejected:",
              "SELECT dataset, message FROM " + session.names().meta("rejects"))
          .forEach(rig.violations::add);
    }
    return rows;
  }

  /** Returns how many steps each flow has begun. */
  String steps() {
    return flows.entrySet().stream()
        .filter(flow -> !flow.getKey().yaml().isEmpty())
        .map(flow -> flow.getKey().getClass().getSimpleName() + " " + flow.getValue().begun)
        .collect(joining(", "));
  }

  @Override
  public void close() {
    sending = false;
    closed = true;
    flows.keySet().forEach(Flow::close);
  }

  private void checkThreads() {
    Stream.concat(senders.stream(), Stream.of(reader))
        .filter(CompletableFuture::isCompletedExceptionally)
        .forEach(CompletableFuture::join);
  }

  private void send(Flow flow, Marks marks) {
    while (sending) {
      BooleanSupplier attempt = flow.step(marks.begun.incrementAndGet());
      while (!closed && !attempt.getAsBoolean()) {
        Background.sleep(300);
      }
      Background.sleep(flow.pace().toMillis());
    }
  }

  private void read() {
    while (!closed) {
      try (Session session = rig.connect()) {
        session.execute("SET default_transaction_isolation = 'repeatable read'");
        while (!closed) {
          session.atomically(() -> flows.forEach((flow, marks) -> inspect(session, flow, marks)));
          snapshots.incrementAndGet();
          Background.sleep(400);
        }
      } catch (UnreachableException | PostgresException e) {
        // Class 53 is a lack of resources, such as disk.
        if (e instanceof PostgresException failure
            && failure.refused()
            && !failure.state().startsWith("53")) {
          rig.violations.add("a reader failed: " + e.getMessage());
        }
        Background.sleep(200);
      }
    }
  }

  private void inspect(Session snapshot, Flow flow, Marks marks) {
    rig.violations.addAll(flow.inspect(snapshot));
    long visible = flow.visible(snapshot);
    if (visible < marks.visible) {
      rig.violations.add(
          "lost: " + flow + " went back from step " + marks.visible + " to " + visible);
    }
    marks.visible = visible;
  }
}
