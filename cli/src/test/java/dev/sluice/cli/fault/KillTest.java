package dev.sluice.cli.fault;

import dev.sluice.cli.correction.ModelledProject;
import dev.sluice.cli.correction.Operation;
import dev.sluice.cli.correction.Shape;
import dev.sluice.cli.correction.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Twenty kills, times {@code sluice.kills.factor}. {@code sluice.seed} chooses other ones. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
@Tag("extended")
class KillTest {
  private static final long SEED = Long.getLong("sluice.seed", 1);
  private static final int FACTOR = Integer.getInteger("sluice.kills.factor", 1);

  @TempDir Path directory;

  @Test
  void killedCommandsAndServersLoseAndDoubleNothing() throws Exception {
    try (ModelledProject modelled = project()) {
      FaultHarness harness = warmedUp(modelled);
      modelled.project.close();

      harness.run(Kill.COMMAND, 12 * FACTOR, KillTest::loadOrUndo);
      harness.run(Kill.SERVE, 4 * FACTOR, KillTest::loadOrUndo);
      System.out.println("Kills: " + harness.hits);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aKilledBrokerOrPostgresLosesAndDoublesNothing() throws Exception {
    try (ModelledProject modelled = project()) {
      modelled.project.environment.clear();
      FaultHarness harness = warmedUp(modelled);

      harness.run(Kill.BROKER, 2 * FACTOR, KillTest::loadOrUndo);
      harness.run(Kill.POSTGRES, 2 * FACTOR, KillTest::loadOrUndo);
      System.out.println("Kills: " + harness.hits);
    }
  }

  private ModelledProject project() throws IOException {
    return new ModelledProject(
        directory.toRealPath(),
        List.of(Shape.TABLES, Shape.DATED_CHANGES, Shape.FACTS),
        new Workload.Size(8_000, 100),
        SEED);
  }

  private static FaultHarness warmedUp(ModelledProject modelled) {
    modelled.project.serving();
    modelled.workloads.forEach(workload -> workload.deliver().run());
    return new FaultHarness(modelled, new Random(SEED));
  }

  private static Operation loadOrUndo(Workload workload) {
    return workload.loadedDeliveries() > 1 ? workload.undo() : workload.deliver();
  }
}
