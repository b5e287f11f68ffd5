package dev.sluice.cli.fault.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * A storm of faults on a whole site. {@code sluice.faults} sets their number, and from 100 each
 * kind first strikes alone. {@code sluice.mishaps} chooses kinds, {@code sluice.seed} their order,
 * and {@code sluice.minutes} when the last may strike.
 */
@Tag("extended")
@EnabledOnOs(OS.LINUX)
class ClusterTest {
  private static final long SEED = Long.getLong("sluice.seed", 1);
  private static final int FAULTS = Integer.getInteger("sluice.faults", 6);
  private static final Pattern KINDS = Pattern.compile(System.getProperty("sluice.mishaps", ""));

  @Test
  @Timeout(value = 12, unit = TimeUnit.HOURS)
  void nothingIsLostDoubledOrTorn(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
      throws Exception {
    System.out.println("The processes' logs are in " + directory);
    Instant deadline = Instant.now().plus(Duration.ofMinutes(Long.getLong("sluice.minutes", 600)));
    try (Site site = new Site()) {
      site.start(directory.toRealPath(), SEED);
      Nemesis nemesis =
          new Nemesis(
              site,
              SEED,
              Stream.of(Mishap.values())
                  .filter(mishap -> KINDS.matcher(mishap.name()).find())
                  .toList());
      try {
        if (FAULTS >= 100) {
          nemesis.eachAlone();
        }
        nemesis.storm(FAULTS, deadline);
        site.traffic.awaitProgress();
        long rows = site.traffic.finish();
        System.out.printf(
            "%d faults, %s snapshots read, %d rows compared. Steps: %s%n",
            nemesis.faults(), site.traffic.snapshots, rows, site.traffic.steps());
      } finally {
        System.out.println(nemesis.report());
      }
      assertThat(site.rig.violations).isEmpty();
      site.rig.project.sluice("verify").expect(0);
    }
  }
}
