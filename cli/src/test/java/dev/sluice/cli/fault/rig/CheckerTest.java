package dev.sluice.cli.fault.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.TestServices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checker of {@link ClusterTest} catches a writer that lacks a safeguard. */
@Tag("extended")
class CheckerTest {
  @TempDir Path directory;

  @Test
  void withoutFencingAStaleWritersCommitDoublesRows() throws Exception {
    try (Rig rig = rig();
        Traffic traffic = traffic(rig, Sabotage.NO_FENCING)) {
      assertThat(rig.violations).isEmpty();
      Mishap.cut(rig, "purchases", Wire.Fate.LATE);
      traffic.awaitProgress();
      traffic.finish();
      assertThat(rig.violations)
          .anyMatch(found -> found.startsWith("doubled: a request"))
          .anyMatch(found -> found.startsWith("at the end"));
    }
  }

  @Test
  void withoutAlignmentAReaderSeesPartOfADelivery() throws Exception {
    try (Rig rig = rig();
        Traffic traffic = traffic(rig, Sabotage.NO_ALIGNMENT)) {
      Background.until(
          "a torn read",
          () -> rig.violations.stream().anyMatch(found -> found.matches("torn: .*prices.*")));
      assertThat(traffic.snapshots).hasPositiveValue();
    }
  }

  private Rig rig() throws IOException {
    return new Rig(directory, TestServices::postgresUrl, TestServices.kafka());
  }

  private Traffic traffic(Rig rig, Sabotage sabotage) throws IOException {
    List<Flow> flows =
        List.of(sabotage == Sabotage.NO_FENCING ? new Purchases(rig, 1) : new Prices(rig, 1));
    rig.define(flows);
    rig.addIngest(Rig.JVM);
    Node builder = rig.addBuilder(directory, sabotage.compile(directory.resolve("classes")));
    Background.until("the builder", builder::isReady);
    Traffic traffic = new Traffic(rig, flows);
    traffic.awaitProgress();
    return traffic;
  }
}
