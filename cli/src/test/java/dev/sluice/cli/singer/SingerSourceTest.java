package dev.sluice.cli.singer;

import static dev.sluice.cli.singer.TargetSchema.activate;
import static dev.sluice.cli.singer.TargetSchema.record;
import static dev.sluice.cli.singer.TargetSchema.schema;
import static dev.sluice.cli.singer.TargetSchema.state;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.TestProject;
import dev.sluice.schemas.project.Schedule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SingerSourceTest {
  private static final String PEOPLE =
      schema(
          "People",
          "`id`",
          "`id`: {`type`: `integer`}, `Name`: {`type`: `string`}, `ssn`: {`type`: `string`}");
  private static final String VISITS = schema("visits", "", "`page`: {`type`: `string`}");

  /** A made-up tap, which notes the state that it is given. */
  private static final String TAP =
      """
      if [ "$1" = --state ]; then cat "$2" >given-state; fi
      mkdir running || touch overlapped
      cat messages
      echo "INFO login with password=hunter2" >&2
      . ./ending
      """;

  @TempDir Path folder;

  @Test
  void keepsTheStateWithItsRowsAndDeletesNothingWhenTheTapDies() throws Exception {
    try (TestProject project = project("")) {
      project.write("marts/headcount.sql", "SELECT count(*) AS n FROM crm_people");
      project.serving();
      say(
          project,
          "",
          PEOPLE,
          activate("People", 1),
          record("People", 1, "`id`: 1, `Name`: `Ada`, `ssn`: `1`"),
          record("People", 1, "`id`: 2"),
          activate("People", 1),
          state("`run`: 1"));
      assertThat(project.sluice("run").expect(0).out()).contains("crm_people");
      assertThat(folder.resolve("given-state")).doesNotExist();
      assertThat(
              project.value(
                  "SELECT to_jsonb(p) - '_valid_from' - '_delivery' = '{\"id\": 1, \"name\": \"Ada\", \"_sdc_table_version\": 1}' FROM crm_people p WHERE id = 1"))
          .isEqualTo("t");

      say(
          project,
          "echo 'CRITICAL quota' >&2; exit 7",
          VISITS,
          record("visits", "`page`: `a`"),
          state("`run`: 2"),
          PEOPLE,
          activate("People", 2),
          record("People", 2, "`id`: 1, `Name`: `Ida`"),
          record("visits", "`page`: `b`"),
          "{\"type\": \"REC");
      TestProject.Result died = project.sluice("run").expect(1);
      assertThat(died.out() + died.err()).contains("ended with the exit code 7: CRITICAL quota");
      assertThat(folder.resolve("given-state")).hasContent("{\"run\": 1}");
      assertThat(project.rows("SELECT id, name FROM crm_people_history ORDER BY id"))
          .containsExactly("1,Ada", "2,");
      assertThat(project.rows("SELECT page FROM crm_visits")).containsExactly("a");

      say(
          project,
          "",
          PEOPLE,
          activate("People", 3),
          record("People", 3, "`id`: 1, `Name`: `Ida`"),
          VISITS,
          record("visits", "`page`: `b`"));
      project.sluice("run").expect(0);
      assertThat(folder.resolve("given-state")).hasContent("{\"run\": 2}");
      assertThat(
              project.rows(
                  "SELECT name, (TABLE headcount), (SELECT count(*) FROM crm_visits) FROM crm_people"))
          .containsExactly("Ida,1,2");
      assertThat(
              project.rows(
                  "SELECT status, exit_code, records, split_part(stderr, chr(10), 1) FROM "
                      + project.name
                      + "_meta.singer_runs ORDER BY id"))
          .containsExactly(
              "succeeded,0,2,INFO login with password=***",
              "failed,7,3,INFO login with password=***",
              "succeeded,0,2,INFO login with password=***");

      project.define("sources: {crm: {singer: [./no-such-tap], prefix: crm_}}");
      TestProject.Result missing = project.sluice("run").expect(2);
      assertThat(missing.out() + missing.err()).contains("Cannot start ./no-such-tap");
    }
  }

  @Test
  void refusesAScheduleThatIsNoCronExpression() throws Exception {
    try (TestProject project = project(", schedule: every hour")) {
      assertThat(project.sluice("check").expect(2).err())
          .contains("sluice.yaml", "Cannot use the schedule 'every hour'");
    }
    ZoneId oslo = ZoneId.of("Europe/Oslo");
    assertThat(new Schedule("30 6 * * MON").next(Instant.parse("2024-07-01T04:30:00.5Z"), oslo))
        .isEqualTo("2024-07-08T04:30:00Z");
    assertThat(new Schedule("@daily").next(Instant.parse("2024-01-01T12:00:00Z"), oslo))
        .isEqualTo("2024-01-01T23:00:00Z");
  }

  @Tag("extended")
  @Test
  void serveRunsTheTapOnItsScheduleAndNeverTwiceAtOnce() throws Exception {
    try (TestProject project = project(", schedule: '* * * * * *'")) {
      say(project, "sleep 1.2", VISITS, record("visits", "`page`: `a`"), state("`n`: 1"));
      Process serve = project.spawn("serve", "--listen", "127.0.0.1:0");
      Patience.until(() -> Files.exists(folder.resolve("given-state")), project::processLog);

      project.sluice("run").expect(0);
      serve.destroy();
      serve.waitFor();

      assertThat(folder.resolve("overlapped")).doesNotExist();
      assertThat(
              Long.parseLong(
                  project.value(
                      "SELECT count(*) FROM "
                          + project.name
                          + "_meta.singer_runs WHERE status = 'succeeded'")))
          .isGreaterThanOrEqualTo(2);
    }
  }

  private TestProject project(String settings) {
    TestProject project =
        new TestProject(
            folder,
            "sources: {crm: {singer: [sh, tap.sh], prefix: crm_"
                + settings
                + "}}\ndatasets: {crm_people: {exclude: [ssn]}}");
    project.write("tap.sh", TAP);
    return project;
  }

  private static void say(TestProject project, String ending, String... messages) {
    project.write("messages", String.join("\n", messages));
    project.write("ending", "trap 'rmdir running' EXIT\n" + ending);
  }
}
