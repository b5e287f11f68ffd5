package dev.sluice.cli.correction;

import static dev.sluice.cli.correction.ByHand.history;
import static dev.sluice.cli.correction.ByHand.ledger;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.TestProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CorrectionsTest {
  @TempDir Path directory;

  @Test
  void correctionsStickUntilAFileIsDeliveredAgain() throws Exception {
    String yaml =
        "datasets: {towns: {mode: replace, mutation_key: id, columns: {id: integer, name: text}, deliveries: [{file: 'in/{period}.csv', replace: %s}]}}";
    try (TestProject project = new TestProject(directory, yaml.formatted(false)).serving()) {
      project.write("in/2024-01.csv", "id,name\n1,Oslo\n");
      Path february = project.write("in/2024-02.csv", "id,name\n1,Olso\n");
      project.sluice("run").expect(0);

      project.sluice("undo", "towns", "2024-M2").expect(0);
      assertThat(project.sluice("run").expect(0).out()).contains("it was undone");
      assertThat(history(project, "towns", "name")).containsExactly("Oslo,Jan,");

      project.sluice("deliver", "towns", february.toString()).expect(0);
      project.deliver("towns", "fix.csv", "id,name\n1,Bergen\n", "--period", "2024-02").expect(1);
      project
          .deliver("towns", "fix.csv", "id,name\n1,Bergen\n", "--period", "2024-02", "--replace")
          .expect(0);
      project.define(yaml.formatted(true));
      assertThat(project.sluice("run").expect(0).out()).contains("it was replaced");
      assertThat(history(project, "towns", "name")).containsExactly("Bergen,Feb,", "Oslo,Jan,Feb");

      project.write("in/2024-01.csv", "id,name\n1,Bergen\n");
      project.sluice("run").expect(0);
      assertThat(history(project, "towns", "name")).containsExactly("Bergen,Jan,");
      assertThat(ledger(project, "towns", "delivery, status, withdrawn_at IS NOT NULL"))
          .containsExactly(
              "2024-01,replaced,t",
              "2024-02,undone,t",
              "2024-02,replaced,t",
              "2024-02,loaded,f",
              "2024-01,loaded,f");
    }
  }

  @Test
  void replayedRowsAreDatedAsTheirDeliveryAndCountedOnce() throws Exception {
    String yaml =
        """
        datasets:
          whole: &whole
            mode: replace
            mutation_key: id
            columns: &columns {id: integer, size: {type: integer, max: %d}}
            read: {max_errors: 5}
            deliveries: ["in/{period}.csv"]
          changes: {<<: *whole, mode: mutation}
          facts: {mode: append, columns: *columns, read: {max_errors: 5}, deliveries: ["in/{period}.csv"]}
        """;
    try (TestProject project = new TestProject(directory, yaml.formatted(9)).serving()) {
      project.write("in/2024-01.csv", "id,size\n1,1\n2,20\n3,300\n");
      project.write("in/2024-02.csv", "id,size\n1,1\n2,2\n");
      project.sluice("run").expect(0);

      project.define(yaml.formatted(99));
      for (String dataset : List.of("whole", "changes", "facts")) {
        project.sluice("replay", dataset).expect(0);
        project.sluice("replay", dataset).expect(0);
        assertThat(ledger(project, dataset, "rows_read, inserted, rejected").get(0))
            .isEqualTo("3,2,1");
        assertThat(project.sluice("rejects", dataset).expect(0).out())
            .contains("300")
            .doesNotContain("2,20");
      }

      for (String dataset : List.of("whole", "changes")) {
        assertThat(history(project, dataset, "id, size"))
            .containsExactly("1,1,Jan,", "2,20,Jan,Feb", "2,2,Feb,");
      }
      assertThat(project.rows("SELECT _valid_from::date, _delivery FROM facts WHERE size = 20"))
          .containsExactly("2024-01-01,2024-01");
      project.sluice("verify").expect(0);
    }
  }

  @Test
  void recoverTakesATableAsItIsAfterRowsWereDeletedByHand() throws Exception {
    String yaml =
        "datasets: {towns: {mode: replace, mutation_key: id, columns: {id: integer, name: text}}}";
    try (TestProject project = new TestProject(directory, yaml).serving()) {
      project
          .deliver("towns", "a.csv", "id,name\n1,a\n2,a\n3,a\n", "--period", "2024-01")
          .expect(0);
      project
          .deliver("towns", "b.csv", "id,name\n1,a\n2,b\n3,a\n", "--period", "2024-02")
          .expect(0);
      ByHand.sql(project, "DELETE FROM towns WHERE id < 3");

      String march = "id,name\n1,a\n2,c\n3,a\n";
      assertThat(project.deliver("towns", "c.csv", march, "--period", "2024-03").expect(1).err())
          .contains("sluice recover towns");
      project.sluice("recover", "towns").expect(0);
      project.deliver("towns", "c.csv", march, "--period", "2024-03").expect(0);

      assertThat(history(project, "towns", "id, name"))
          .containsExactly("1,a,Mar,", "2,a,Jan,Feb", "2,c,Mar,", "3,a,Jan,");
      project.sluice("verify").expect(0);
    }
  }
}
