package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.TestProject.Result;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How deliveries are known, dated, skipped and refused. */
class DeliveriesTest extends ServedProjectTest {
  @Test
  void aDeliveryHoldsFromTheStartOfItsPeriodInTheProjectsZone() {
    TestDataset table =
        dataset("Europe/Oslo", "mode: replace, deliveries: ['periods/{period}.csv'], " + CITIES);
    List.of("initial", "2023", "2024-W23", "2024-Q3", "2024-D200", "2024-M9", "2025-H1")
        .forEach(period -> project.write("periods/" + period + ".csv", cities(1, period)));
    project.sluice("run").expect(0);
    table.load("2025-02-03T04:05:06Z", cities(1, "moment"));

    assertThat(
            project.rows("SELECT city, _valid_from FROM " + table.name() + "_history ORDER BY 2"))
        .containsExactly(
            "initial,-infinity",
            "2023,2023-01-01 00:00:00+01",
            "2024-W23,2024-06-03 00:00:00+02",
            "2024-Q3,2024-07-01 00:00:00+02",
            "2024-D200,2024-07-18 00:00:00+02",
            "2024-M9,2024-09-01 00:00:00+02",
            "2025-H1,2025-01-01 00:00:00+01",
            "moment,2025-02-03 05:05:06+01");
    assertThat(project.value("SELECT city FROM " + table.name() + "_as_of('0001-01-01')"))
        .isEqualTo("initial");
  }

  @Test
  void aSecondRunChangesNothing() {
    TestDataset table = dataset("mode: replace, deliveries: [again/a.csv], " + CITIES);
    project.write("again/a.csv", cities(3, "Oslo"));
    project.write("marts/total.sql", "SELECT count(*) FROM " + table.name());
    project.sluice("run").expect(0);
    // A row's xmin changes whenever it is written, even with the same values.
    String written =
        "SELECT xmin::text FROM %s UNION ALL SELECT xmin::text FROM total".formatted(table.name());
    List<String> rows = project.rows(written);
    List<String> ledger = table.ledger("*");

    project.write("again/a.csv", cities(3, "Oslo"));
    assertThat(project.sluice("run").expect(0).out()).contains("Skipped", "already loaded");

    assertThat(project.rows(written)).hasSize(4).isEqualTo(rows);
    assertThat(table.ledger("*")).hasSize(1).isEqualTo(ledger);
  }

  @Test
  void aFileMayBeMissingOnlyOnceItIsKnown() throws IOException {
    TestDataset table =
        dataset("mode: replace, deliveries: [{file: gone.csv, period: 2024}], " + CITIES);
    assertThat(project.sluice("run").expect(1).err()).contains("Cannot find", "gone.csv");

    Path file = project.write("gone.csv", cities(2, "Oslo"));
    project.sluice("run").expect(0);
    Files.delete(file);

    assertThat(project.sluice("run").expect(0).out()).contains("already loaded");
    assertThat(table.count()).isEqualTo(2);
  }

  @Test
  void aKnownPeriodIsSkippedInAnySpellingAndRefusesOtherContent() {
    TestDataset table = dataset("mode: replace, " + CITIES);
    table.load("2024-09", cities(1, "Oslo"));

    assertThat(table.load("2024-m9", cities(1, "Oslo")).out()).contains("already loaded");
    assertThat(table.offer("2024-M9", cities(1, "Alta")).expect(1).err())
        .contains("other content", "--replace");
    assertThat(table.history("id", "city")).containsExactly("1,Oslo,2024-09-01,");
  }

  @Test
  void withoutAPeriodOtherContentIsTheNextDelivery() {
    TestDataset table = dataset("mode: replace, " + CITIES);
    for (String city : List.of("A", "B", "B", "A")) {
      table.deliver("same.csv", cities(1, city)).expect(0);
    }

    assertThat(
            project.rows(
                "SELECT city, _delivery, _valid_from > now() - interval '1 hour' FROM %s_history ORDER BY _valid_from"
                    .formatted(table.name())))
        .containsExactly("A,same.csv,t", "B,same.csv,t", "A,same.csv,t");
  }

  @Test
  void appendTakesANameOnceAndContentOnceUnlessTold() {
    TestDataset facts = dataset("mode: append, columns: {n: integer}");
    facts.deliver("a.csv", "n\n1\n").expect(0);

    assertThat(facts.deliver("a.csv", "n\n1\n2\n").expect(1).err()).contains("--replace");
    assertThat(facts.deliver("b.csv", "n\n1\n").expect(1).err())
        .contains("a.csv", "--allow-duplicate");
    facts.deliver("b.csv", "n\n1\n", "--allow-duplicate").expect(0);
    facts.deliver("b.csv", "n\n1\n", "--allow-duplicate").expect(0);

    assertThat(facts.rows("_delivery, n")).containsExactly("a.csv,1", "b.csv,1");
  }

  @Test
  void aFileIsNamedByItsPathBelowThePatternHoweverItIsSent() {
    TestDataset facts = dataset("mode: append, columns: {n: integer}, deliveries: ['in/**/*.csv']");
    project.write("in/us/a.csv", "n\n2\n");
    project.deliver(facts.name(), "in/eu/a.csv", "n\n1\n").expect(0);
    project.sluice("run").expect(0);

    assertThat(facts.rows("_delivery, n")).containsExactly("eu/a.csv,1", "us/a.csv,2");
  }

  @Test
  void standardInputIsKnownByItsContent() {
    TestDataset facts = dataset("mode: append, columns: {n: integer}");
    pipe(facts, "n\n1\n").expect(0);
    pipe(facts, "n\n2\n").expect(0);

    assertThat(pipe(facts, "n\n1\n").expect(0).out()).contains("already loaded");
    assertThat(pipe(facts, "n\nx\n").expect(1).err()).contains("line 2, column n");
    assertThat(facts.rows("n")).containsExactly("1", "2");
  }

  @Test
  void oneRefusedDeliveryDoesNotStopOtherDatasets() {
    define(
        """
        datasets:
          broken: {mode: append, columns: {n: integer}, deliveries: [broken.csv]}
          headless: {mode: append, columns: {m: integer}, deliveries: [sound.csv]}
          sound: {mode: append, columns: {n: integer}, deliveries: [sound.csv]}
        """);
    project.write("broken.csv", "n\n1\nx\n");
    project.write("sound.csv", "n,extra\n1,a\n");

    Result run = project.sluice("run").expect(1);

    assertThat(run.err()).contains("broken broken.csv is refused", "headless sound.csv is refused");
    assertThat(run.out()).containsPattern("sound +sound.csv +loaded +1 +1").contains("extra");
    assertThat(project.value("SELECT (SELECT count(*) FROM broken), count(*) FROM sound"))
        .isEqualTo("0,1");
  }

  @Test
  void anUndatedFileWaitsForTheRefusedOneBeforeIt() {
    TestDataset table = dataset("mode: replace, deliveries: ['queue/*.csv'], " + CITIES);
    project.write("queue/1.csv", "id,city\nx,Oslo\n");
    project.write("queue/2.csv", cities(1, "Alta"));
    assertThat(project.sluice("run").expect(1).out()).contains("waits for 1.csv");

    project.write("queue/1.csv", cities(1, "Oslo"));
    project.sluice("run").expect(0);

    assertThat(table.rows("city")).containsExactly("Alta");
  }

  private Result pipe(TestDataset dataset, String content) {
    InputStream original = System.in;
    System.setIn(new ByteArrayInputStream(content.getBytes(UTF_8)));
    try {
      return project.sluice("deliver", dataset.name(), "-");
    } finally {
      System.setIn(original);
    }
  }
}
