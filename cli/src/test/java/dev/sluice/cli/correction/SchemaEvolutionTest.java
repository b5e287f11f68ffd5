package dev.sluice.cli.correction;

import static dev.sluice.cli.correction.ByHand.history;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.TestProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaEvolutionTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"replace", "mutation"})
  void columnsChangeInPlaceUnderUsersObjectsAndLaterCorrections(String mode) throws Exception {
    String yaml = "datasets: {stock: {mode: " + mode + ", mutation_key: id, columns: {%s}}}";
    try (TestProject project =
        new TestProject(
                directory, yaml.formatted("id: integer, seen: date, size: integer, note: text"))
            .serving()) {
      String row = "id,seen,size,note\n1,2020-01-01,%d,x\n";
      project.deliver("stock", "a.csv", row.formatted(5), "--period", "2024-01").expect(0);
      project.deliver("stock", "c.csv", row.formatted(5), "--period", "2024-03").expect(0);
      project.deliver("stock", "d.csv", row.formatted(7), "--period", "2024-04").expect(0);
      ByHand.sql(
          project,
          "CREATE VIEW mine AS SELECT id, size FROM stock_history; CREATE INDEX by_size ON stock (size); GRANT SELECT ON mine, stock TO pg_monitor");

      project.define(
          yaml.formatted(
              "id: 'numeric(12,2)', seen: timestamp, amount: {type: 'numeric(14,1)', was: size}, colour: text"));
      String wider = "id,seen,amount,colour\n1,2020-01-01 00:00,%s,%s\n";
      project
          .deliver("stock", "same.csv", wider.formatted("7", "red"), "--period", "2024-05")
          .expect(0);
      String columns = "id, amount, note, colour";
      assertThat(history(project, "stock", columns))
          .containsExactly("1.00,5.0,x,,Jan,Apr", "1.00,7.0,x,,Apr,May", "1.00,7.0,x,red,May,");

      // March said 5 under the old types, and has to end what February now begins.
      project
          .deliver("stock", "b.csv", wider.formatted("6.5", "red"), "--period", "2024-02")
          .expect(0);
      assertThat(history(project, "stock", columns))
          .containsExactly(
              "1.00,5.0,x,,Jan,Feb",
              "1.00,6.5,x,red,Feb,Mar",
              "1.00,5.0,x,red,Mar,Apr",
              "1.00,7.0,x,red,Apr,");

      project.sluice("recover", "stock").expect(0);
      project.sluice("undo", "stock", "2024-01").expect(0);
      project.sluice("undo", "stock", "2024-02").expect(0);
      assertThat(history(project, "stock", columns))
          .containsExactly("1.00,5.0,x,,Mar,Apr", "1.00,7.0,x,,Apr,May", "1.00,7.0,x,red,May,");
      assertThat(
              project.value(
                  "SELECT sum(size), to_regclass('by_size'), has_table_privilege('pg_monitor', 'mine', 'SELECT'), has_table_privilege('pg_monitor', 'stock', 'SELECT') FROM mine"))
          .isEqualTo("19.0,by_size,t,t");
      project.sluice("verify").expect(0);
    }
  }

  @Test
  void aChangeOpensNoVersionAndOneThatLosesDataNeedsADrop() throws Exception {
    String yaml = "datasets: {stock: {mode: %s, mutation_key: %s, columns: {id: integer, %s}}}";
    try (TestProject project =
        new TestProject(directory, yaml.formatted("replace", "id", "size: real")).serving()) {
      project.deliver("stock", "a.csv", "id,size\n1,0.1\n", "--period", "2024-01").expect(0);
      project.define(yaml.formatted("replace", "id", "size: double precision, more: date"));
      project.deliver("stock", "b.csv", "id,size,more\n1,0.1,\n", "--period", "2024-02").expect(0);
      assertThat(history(project, "stock", "size")).containsExactly("0.1,Jan,");

      project.define(
          yaml.formatted("replace", "id", "size: double precision, more: date, last: text"));
      project
          .deliver("stock", "c.csv", "id,size,more,last\n1,0.1,,x\n", "--period", "2024-03")
          .expect(0);
      assertThat(history(project, "stock", "size")).containsExactly("0.1,Jan,Mar", "0.1,Mar,");
      project.sluice("undo", "stock", "2024-03").expect(0);

      for (String lossy :
          List.of(
              yaml.formatted("mutation", "id", "size: double precision"),
              yaml.formatted("replace", "size", "size: double precision"),
              yaml.formatted("replace", "id", "size: integer"))) {
        assertThat(project.define(lossy).sluice("run").expect(2).err())
            .contains("sluice drop stock");
      }
      project.sluice("drop", "stock").expect(2);
      assertThat(history(project, "stock", "size")).containsExactly("0.1,Jan,");

      project.sluice("drop", "stock", "--yes").expect(0);
      project.deliver("stock", "a.csv", "id,size\n1,3\n", "--period", "2024-02").expect(0);
      assertThat(history(project, "stock", "size")).containsExactly("3,Feb,");

      project.define("datasets: {other: {mode: append, columns: {id: integer}}}");
      assertThat(project.sluice("run").expect(2).err()).contains("another project");

      ByHand.sql(project, "CREATE TABLE mine AS SELECT 7 AS id");
      project.define(
          yaml.formatted("replace", "id", "size: integer")
              .replace("{stock:", "{mine: {mode: append, columns: {id: integer}}, stock:"));
      project.sluice("run").expect(2);
      project.sluice("drop", "mine", "--yes").expect(2);
      assertThat(project.rows("TABLE mine")).containsExactly("7");
    }
  }
}
