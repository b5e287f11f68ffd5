package dev.sluice.cli.fault;

import static dev.sluice.cli.correction.ByHand.ledger;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.cli.TestProject;
import dev.sluice.cli.correction.ByHand;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParkingTest {
  /** The first and the fifth share a track. */
  private static final String YAML =
      """
      datasets:
        first: &same {mode: mutation, mutation_key: id, columns: {id: integer, size: integer}}
        second: *same
        third: *same
        fourth: *same
        fifth: *same
      """;

  @Test
  void aBatchThatPostgresRefusesHoldsUpOnlyItsOwnDataset(@TempDir Path directory) throws Exception {
    try (TestProject project = new TestProject(directory, YAML).serving()) {
      ByHand.sql(project, "ALTER TABLE first ADD CONSTRAINT small CHECK (size < 10)");
      deliver(project, "first", "2024-01", 1).expect(0);
      assertThat(deliver(project, "first", "2024-02", 20).expect(1).err())
          .contains("parked", "small", "sluice undo first 2024-02");
      assertThat(project.sluice("status").expect(0).out()).contains("parked", "small");
      deliver(project, "second", "2024-01", 2).expect(0);
      deliver(project, "fifth", "2024-01", 5).expect(0);
      deliver(project, "first", "2024-03", 3).expect(1);

      project.sluice("undo", "first", "2024-02").expect(0);
      deliver(project, "first", "2024-03", 3).expect(0);

      deliver(project, "first", "2024-04", 40).expect(1);
      deliver(project, "fifth", "2024-02", 6).expect(0);
      ByHand.sql(project, "ALTER TABLE first DROP CONSTRAINT small");
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> project.value("SELECT size FROM first").equals("40"));

      ByHand.sql(
          project,
          """
          CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql
            AS $$BEGIN RAISE 'No space left on device' USING ERRCODE = '53100'; END$$;
          CREATE TRIGGER no_space BEFORE INSERT ON meta.first_closed EXECUTE FUNCTION no_space()""");
      assertThat(project.sluice("undo", "first", "2024-03").expect(1).err())
          .contains("No space left");
      assertThat(sizes(project, "first")).containsExactly("1", "3", "40");
      ByHand.sql(project, "DROP FUNCTION no_space CASCADE");
      project.sluice("run").expect(0);

      assertThat(sizes(project, "first")).containsExactly("1", "40");
      assertThat(sizes(project, "fifth")).containsExactly("5", "6");
      assertThat(ledger(project, "first", "status"))
          .containsExactly("loaded", "undone", "undone", "loaded");
      assertThat(project.sluice("status").expect(0).out()).doesNotContain("parked");
      project.sluice("verify").expect(0);
    }
  }

  private static TestProject.Result deliver(
      TestProject project, String dataset, String period, int size) {
    return project.deliver(dataset, "in.csv", "id,size\n1," + size + "\n", "--period", period);
  }

  private static List<String> sizes(TestProject project, String dataset) {
    return project.rows("SELECT size FROM " + dataset + "_history ORDER BY _valid_from");
  }
}
