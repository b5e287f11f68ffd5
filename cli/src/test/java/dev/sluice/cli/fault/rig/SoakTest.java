package dev.sluice.cli.fault.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.TestServices;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Steady traffic for {@code sluice.soak} minutes, in which what a service holds must level off. */
@EnabledOnOs(OS.LINUX)
@EnabledIfSystemProperty(named = "sluice.soak", matches = "\\d+")
class SoakTest {
  private static final int SAMPLES = 40;
  private static final int HEAP_MIB = 256;

  /** Something that is measured, and by how much it may rise in the last quarter beyond a tenth. */
  private record Gauge(String name, long slack, Callable<Long> reading, List<Long> samples) {
    Gauge(String name, long slack, Callable<Long> reading) {
      this(name, slack, reading, new ArrayList<>());
    }

    long peak(int quarter) {
      return Collections.max(samples.subList(quarter * SAMPLES / 4, (quarter + 1) * SAMPLES / 4));
    }
  }

  @Test
  @Timeout(value = 2, unit = TimeUnit.DAYS)
  void memoryFilesAndTopicsLevelOff(@TempDir Path directory) throws Exception {
    // With all of the heap resident from the start, the rest of the resident set is what is outside
    // it.
    List<String> jvm =
        List.of(
            "-Xms" + HEAP_MIB + "m",
            "-Xmx" + HEAP_MIB + "m",
            "-XX:+AlwaysPreTouch",
            "-cp",
            System.getProperty("java.class.path"));
    try (Rig rig = new Rig(directory, TestServices::postgresUrl, TestServices.kafka());
        Traffic traffic =
            Traffic.full(
                rig,
                1,
                1,
                () -> {
                  rig.addIngest(jvm);
                  rig.addBuilder(directory, jvm);
                })) {
      List<Gauge> gauges = new ArrayList<>();
      for (Child child : List.of(rig.ingests.get(0).process(), rig.builders.get(0).process())) {
        long pid = child.handle().pid();
        gauges.add(new Gauge(child.name + ": live heap, MiB", 2, () -> liveHeap(pid)));
        gauges.add(
            new Gauge(
                child.name + ": outside the heap, MiB",
                0,
                () ->
                    (number(
                                Files.readString(Path.of("/proc/" + pid + "/status")),
                                "VmRSS:\\s+(\\d+)")
                            >> 10)
                        - HEAP_MIB));
        gauges.add(
            new Gauge(
                child.name + ": open files",
                5,
                () -> (long) new File("/proc/" + pid + "/fd").list().length));
      }
      gauges.add(
          new Gauge(
              "topics between stages, MiB", 2, () -> topics(rig, "(batches|mutations|changes)")));
      gauges.add(new Gauge("changelogs, MiB", 2, () -> topics(rig, ".*changelog")));
      Instant start = Instant.now();
      for (int sample = 1; sample <= SAMPLES; sample++) {
        Instant due =
            start.plus(
                Duration.ofMinutes(Long.getLong("sluice.soak"))
                    .multipliedBy(sample)
                    .dividedBy(SAMPLES));
        Background.sleep(Math.max(0, Duration.between(Instant.now(), due).toMillis()));
        for (Gauge gauge : gauges) {
          gauge.samples.add(gauge.reading.call());
        }
        System.out.println(
            gauges.stream().map(gauge -> gauge.samples.get(gauge.samples.size() - 1)).toList());
      }
      gauges.forEach(
          gauge ->
              System.out.printf(
                  "| %s | %d | %d | %d | %d |%n",
                  gauge.name, gauge.peak(0), gauge.peak(1), gauge.peak(2), gauge.peak(3)));
      System.out.printf("%d rows compared. Steps: %s%n", traffic.finish(), traffic.steps());
      assertThat(rig.violations).isEmpty();
      assertThat(gauges)
          .allSatisfy(
              gauge ->
                  assertThat(gauge.peak(3))
                      .as(gauge.name)
                      .isLessThanOrEqualTo(
                          Math.max(gauge.peak(1), gauge.peak(2)) * 11 / 10 + gauge.slack));
    }
  }

  /** The histogram collects the garbage first. */
  private static long liveHeap(long pid) throws IOException {
    Process jcmd =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                Long.toString(pid),
                "GC.class_histogram")
            .start();
    return number(
            new String(jcmd.getInputStream().readAllBytes(), UTF_8), "\nTotal\\s+\\d+\\s+(\\d+)")
        >> 20;
  }

  private static long topics(Rig rig, String kind) {
    Admin admin = rig.kafka.admin();
    List<Integer> brokers =
        rig.kafka.await(admin.describeCluster().nodes()).stream().map(node -> node.id()).toList();
    return rig.kafka.await(admin.describeLogDirs(brokers).allDescriptions()).values().stream()
            .flatMap(folders -> folders.values().stream())
            .flatMap(folder -> folder.replicaInfos().entrySet().stream())
            .filter(
                replica ->
                    replica.getKey().topic().matches(rig.project.name + "\\.sluice\\.\\w+-" + kind))
            .mapToLong(replica -> replica.getValue().size())
            .sum()
        >> 20;
  }

  private static long number(String text, String pattern) {
    return Long.parseLong(
        Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow().group(1));
  }
}
