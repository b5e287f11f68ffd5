package dev.sluice.cli.correction;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Set {@code sluice.seed}, {@code sluice.seeds} and {@code sluice.rounds} for other or longer runs.
 */
class CorrectionPropertyTest {
  private static final long SEED = Long.getLong("sluice.seed", 1);
  private static final int ROUNDS = Integer.getInteger("sluice.rounds", 16);

  @TempDir Path directory;

  static LongStream seeds() {
    return LongStream.range(SEED, SEED + Integer.getInteger("sluice.seeds", 1));
  }

  /**
   * In each round every dataset takes one step, all at once and at times beside a whole recovery.
   */
  @ParameterizedTest
  @MethodSource("seeds")
  void anySequenceEndsInTheHistoryOfTheSurvivingDeliveries(long seed) throws Exception {
    Random random = new Random(seed);
    ExecutorService threads = Executors.newCachedThreadPool();
    try (ModelledProject modelled =
        new ModelledProject(directory, List.of(Shape.values()), new Workload.Size(30, 1), seed)) {
      for (Shape shape : Shape.values()) {
        String copy = "TABLE " + shape.dataset();
        modelled.project.write("marts/copy_of_" + shape.dataset() + ".sql", copy);
        if (!shape.appends()) {
          modelled.project.write("marts/past_of_" + shape.dataset() + ".sql", copy + "_history");
        }
      }
      modelled.project.serving();
      for (int round = 1; round <= ROUNDS; round++) {
        List<Operation> operations = new ArrayList<>();
        modelled.workloads.forEach(workload -> operations.add(workload.next()));
        if (round % 12 == 0) {
          operations.add(
              random.nextInt(operations.size()),
              new Operation(modelled.project, List.of("recover"), () -> {}));
        }
        CompletableFuture.allOf(
                operations.stream()
                    .map(operation -> CompletableFuture.runAsync(operation::run, threads))
                    .toArray(CompletableFuture<?>[]::new))
            .join();
        modelled.check("after round " + round + " of seed " + seed + ": " + operations);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /** Files of over 20 MB, which each of two key partitions applies in several steps. */
  @Test
  @Tag("extended")
  void largeDeliveriesAreCorrectedLikeSmallOnes() throws Exception {
    try (ModelledProject modelled =
        new ModelledProject(
            directory,
            List.of(Shape.TABLES, Shape.DATED_CHANGES),
            new Workload.Size(30_000, 800),
            SEED)) {
      modelled.configure("kafka: {partitions: 2}");
      modelled.project.serving();
      List<Function<Workload, Operation>> steps =
          List.of(
              Workload::deliver,
              Workload::deliver,
              Workload::recover,
              Workload::replace,
              Workload::replay,
              Workload::undo);
      for (int step = 0; step < steps.size(); step++) {
        modelled.workloads.parallelStream().map(steps.get(step)).forEach(Operation::run);
        if (step == 3 || step == 5) {
          modelled.check("after step " + step + " of seed " + SEED);
        }
      }
    }
  }
}
