package dev.sluice.cli.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.catalog.Locks;
import dev.sluice.catalog.Pulse;
import dev.sluice.catalog.Session;
import dev.sluice.cli.TestProject;
import dev.sluice.cli.correction.ModelledProject;
import dev.sluice.cli.correction.Shape;
import dev.sluice.cli.correction.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class ScaleOutTest {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  @Test
  void buildersShareTheTracksAndTakeOverFromOneThatIsPaused(@TempDir Path directory)
      throws Exception {
    List<Shape> onePerTrack =
        List.of(Shape.TABLES, Shape.DATED_CHANGES, Shape.FACTS, Shape.CHANGES);
    try (ModelledProject modelled =
        new ModelledProject(directory, onePerTrack, new Workload.Size(200, 5), 5)) {
      TestProject project = modelled.project;
      project.environment.put("SLUICE_STANDBY_REPLICAS", "1");
      Process serve = project.spawn("serve", "--listen", "127.0.0.1:0");
      project.serving();
      try (Session session = project.database().connect()) {
        await().atMost(LIMIT).until(() -> tracksByBuilder(session).equals(List.of(2L, 2L)));
        deliver(modelled);
        assertThat(Locks.holders(session, Locks.Purpose.BUILDER)).hasSize(2);

        Signals.pause(List.of(serve.toHandle()));
        Pulse impatient = new Pulse(project.database(), Duration.ofSeconds(2));
        try (impatient) {
          await()
              .atMost(LIMIT)
              .until(() -> Locks.holders(session, Locks.Purpose.BUILDER).size() == 1);
        }
        deliver(modelled);
        assertThat(tracksByBuilder(session)).containsExactly(4L);

        // Its writers wake up with old offsets, in front of batches that are committed by now.
        Signals.wake(List.of(serve.toHandle()));
        await().atMost(LIMIT).until(() -> tracksByBuilder(session).equals(List.of(2L, 2L)));
        serve.destroyForcibly();
        deliver(modelled);
      }
      modelled.check("after a pause and a kill");
    }
  }

  private static void deliver(ModelledProject modelled) {
    modelled.workloads.stream()
        .map(
            workload ->
                CompletableFuture.runAsync(
                    () -> workload.deliver().run(), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private static List<Long> tracksByBuilder(Session session) {
    return session.query(
        "SELECT count(*) FROM pg_stat_activity WHERE pid = ANY (?) GROUP BY application_name",
        row -> row.getLong(1),
        IntStream.range(0, 4)
            .boxed()
            .flatMap(
                track -> Locks.holders(session, Locks.Purpose.WRITER, track.toString()).stream())
            .mapToInt(pid -> pid)
            .toArray());
  }
}
