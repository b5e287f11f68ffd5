package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The examples as a newcomer runs them: in a process of their own, on the embedded services. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class ExamplesTest {
  @TempDir Path directory;

  @Test
  void runPrintsTheMartAndLeavesNothingRunning() throws Exception {
    try (TestProject project = example("inspections")) {
      Process run = project.spawn("run");
      await().atMost(Duration.ofSeconds(60)).until(() -> !servers().isEmpty());

      assertThat(run.waitFor()).as(project::processLog).isZero();
      assertThat(servers()).isEmpty();
      assertThat(project.processLog())
          .containsPattern("inspections +inspections.csv +loaded +63 +63")
          .containsPattern("postcodes +2024 +loaded +12 +1 +1 +1 +10")
          .contains("food.grade_per_municipality: 6 rows")
          .contains("sluice map grade_per_municipality --value mean_grade -o map.html -p ")
          .containsPattern("Ødeglimt +0 +\\\\x")
          .doesNotContain("Exception", "WARN");
    }
  }

  @Test
  void aSecondCommandJoinsTheRunningServices() throws Exception {
    try (TestProject project = example("access-log")) {
      Process serve = project.spawn("serve", "--listen", "127.0.0.1:0");
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> project.processLog().contains("Serving on"));
      String started = project.value("SELECT pg_postmaster_start_time()");

      project
          .deliver(
              "requests",
              "more.log",
              "192.0.2.1 - - [03/Mar/2024:10:00:00 +0100] \"GET /\" 200 7\n")
          .expect(0);

      assertThat(project.value("SELECT sum(requests), count(DISTINCT day) FROM requests_per_day"))
          .isEqualTo("401,3");
      assertThat(project.value("SELECT pg_postmaster_start_time()")).isEqualTo(started);
      assertThat(
              project.value("SELECT current_setting('fsync'), current_setting('listen_addresses')"))
          .isEqualTo("on,127.0.0.1");
      assertThat(servers()).isNotEmpty();
      serve.destroy();
      serve.waitFor();
      assertThat(servers()).isEmpty();
    }
  }

  private TestProject example(String name) throws IOException {
    TestProject project = new TestProject(directory, "");
    project.environment.clear();
    Path example = Path.of(System.getProperty("sluice.root"), "examples", name);
    try (Stream<Path> files = Files.walk(example)) {
      for (Path file : files.filter(Files::isRegularFile).map(example::relativize).toList()) {
        if (!file.startsWith(".sluice")) {
          Files.createDirectories(directory.resolve(file).getParent());
          Files.write(directory.resolve(file), Files.readAllBytes(example.resolve(file)));
        }
      }
    }
    return project;
  }

  /** Returns the command lines that name the project's own services. */
  private List<String> servers() {
    String state = directory.getFileName() + "/.sluice";
    return ProcessHandle.allProcesses()
        .map(process -> String.join(" ", process.info().arguments().orElse(new String[0])))
        .filter(line -> line.contains(state))
        .toList();
  }
}
