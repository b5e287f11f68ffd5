package dev.sluice.cli.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.TestProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessLogTest {
  @TempDir Path directory;

  @Test
  void theExampleFollowsALateChangeAndAnEarlierVisit() throws Exception {
    Path example = Path.of(System.getProperty("sluice.root"), "examples", "access-log");
    String yaml = Files.readString(example.resolve("sluice.yaml")).replaceFirst("name: .*", "");
    try (TestProject project = new TestProject(directory, yaml)) {
      for (String folder : List.of("logs", "users", "marts")) {
        Files.createDirectory(directory.resolve(folder));
        try (Stream<Path> files = Files.list(example.resolve(folder))) {
          for (Path file : files.toList()) {
            Files.copy(file, directory.resolve(example.relativize(file)));
          }
        }
      }
      project.serving().sluice("run").expect(0);
      assertThat(project.value("SELECT sum(requests) FROM visits_by_age")).isEqualTo("400");

      project.write(
          "users/late.csv",
          "op,account,plan,country,changed_at\nmutate,u02,trial,DK,2024-03-01 08:00\n");
      project.sluice("run").expect(0);
      project
          .deliver(
              "requests",
              "old.log",
              "192.0.2.2 - u02 [25/Feb/2024:10:00:00 +0100] \"GET /\" 200 7\n")
          .expect(0);

      assertThat(project.rows("SELECT day FROM requests_per_plan WHERE plan = 'trial'"))
          .containsExactly("2024-03-01");
      assertThat(project.value("SELECT max(days_since_first_visit) FROM visits_by_age"))
          .isEqualTo("6");
      assertThat(project.rows("TABLE users_restored ORDER BY 1"))
          .hasSize(11)
          .isEqualTo(
              project.rows("SELECT account, plan, country, changed_at FROM users ORDER BY 1"));
      project.sluice("verify").expect(0);
      assertThat(
              project.rows(
                  "SELECT mart, way, recomputed FROM " + project.name + "_meta.marts ORDER BY 1"))
          .containsExactly(
              "requests_per_day,delta,f",
              "requests_per_plan,delta,f",
              "sessions,delta,f",
              "users_restored,delta,f",
              "visits_by_age,regroup,f");
    }
  }
}
