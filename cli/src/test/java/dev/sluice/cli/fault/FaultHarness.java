package dev.sluice.cli.fault;

import dev.sluice.cli.TestProject;
import dev.sluice.cli.correction.ModelledProject;
import dev.sluice.cli.correction.Operation;
import dev.sluice.cli.correction.Workload;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Strikes operations at random moments, repeats each until it succeeds, and checks the result. */
final class FaultHarness {
  private static final int MAX_DELAY_MILLIS = 60;
  private static final int MAX_REPEATS = 3;
  private static final int UNREACHABLE = 3;

  /** How many strikes hit, by fault, command and stage. */
  final Map<String, Integer> hits = new TreeMap<>();

  private final ModelledProject modelled;
  private final Random random;

  FaultHarness(ModelledProject modelled, Random random) {
    this.modelled = modelled;
    this.random = random;
  }

  /** Draws operations until the fault has hit so many times; some are struck twice in a row. */
  void run(Fault fault, int times, Function<Workload, Operation> operations) {
    for (int due = times; due > 0; ) {
      Operation operation =
          operations.apply(modelled.workloads.get(random.nextInt(modelled.workloads.size())));
      boolean hit;
      do {
        hit = strike(fault, operation);
        due -= hit ? 1 : 0;
      } while (hit && due > 0 && random.nextInt(3) == 0);
      repeat(operation);
      modelled.check("after " + operation + " with " + hits);
    }
  }

  /**
   * Waits for a random stage and then a random while, since a JVM's start would take most strikes.
   */
  private boolean strike(Fault fault, Operation operation) {
    Stage aim = Stage.values()[1 + random.nextInt(Stage.values().length - 1)];
    int delayMillis = random.nextInt(MAX_DELAY_MILLIS);
    Fault.Attempt attempt = fault.start(operation);
    Stage stage;
    try (StageWatch watch = new StageWatch(modelled.project)) {
      while (!attempt.exitCode().isDone() && watch.stage().compareTo(aim) < 0) {
        sleep(15);
      }
      sleep(delayMillis);
      stage = watch.stage();
    }
    boolean hit = !attempt.exitCode().isDone() && attempt.strike().getAsBoolean();
    attempt.exitCode().join();
    if (hit) {
      hits.merge(fault + " " + operation.arguments().get(0) + " " + stage, 1, Integer::sum);
    }
    return hit;
  }

  private static void repeat(Operation operation) {
    TestProject.Result result = operation.attempt();
    for (int repeats = 1; result.exitCode() == UNREACHABLE && repeats < MAX_REPEATS; repeats++) {
      result = operation.attempt();
    }
    result.expect(0);
    operation.onSuccess().run();
  }

  private static void sleep(int millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }
}
