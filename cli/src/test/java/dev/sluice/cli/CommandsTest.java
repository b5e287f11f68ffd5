package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.cli.TestProject.Result;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands print, where, and how they exit. */
class CommandsTest extends ServedProjectTest {
  @Test
  void deliverPrintsItsCountsAsAResultAndItsProgressAsANote() {
    TestDataset table = dataset("mode: replace, " + CITIES);

    Result result = table.load("2024", cities(1200, "Oslo"));

    assertThat(result.out().lines())
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .matches(
                        "dataset +delivery +status +read +inserted +updated +deleted +unchanged +rejected"),
            line -> assertThat(line).matches("[- ]+"),
            line ->
                assertThat(line)
                    .matches(table.name() + " +2024 +loaded +1,200 +1,200 +0 +0 +0 +0"));
    assertThat(result.err()).contains("Reading " + table.name() + " 2024");
  }

  @Test
  void sqlPrintsCsvAsPsqlDoes() {
    dataset("Europe/Oslo", "mode: replace, " + CITIES);
    String query =
        """
        SELECT 'a,b' AS "x,y", 'say "hi"' AS quote, E'two\\nlines' AS lines, '' AS empty, NULL AS nothing,
               '\\.' AS dot, ' pad ' AS pad, true AS yes, 1.50 AS n, 1e20::float8 AS f, ARRAY[1, 2] AS list,
               '\\x01'::bytea AS bin, timestamptz '2024-07-01 10:00Z' AS at, interval '36 hours' AS span,
               '{"a":1}'::jsonb ? 'a'""";

    assertThat(project.sluice("sql", query, "--csv").expect(0).out())
        .isEqualTo(
            """
            "x,y",quote,lines,empty,nothing,dot,pad,yes,n,f,list,bin,at,span,?column?
            "a,b","say ""hi""\","two
            lines",,,"\\.", pad ,t,1.50,1e+20,"{1,2}",\\x01,2024-07-01 12:00:00+02,36:00:00,t
            """);
    assertThat(project.sluice("sql", "SELECT 1 AS n WHERE false", "--csv").out()).isEqualTo("n\n");
  }

  @Test
  void sqlAlignsATableAndKeepsControlCharactersOffTheTerminal() {
    dataset("mode: replace, " + CITIES);

    assertThat(
            project
                .sluice("sql", "VALUES (E'a\\nb', 1), (E'\\x1b[2J', 20)")
                .expect(0)
                .out()
                .lines())
        .containsExactly(
            "column1  column2", "-------  -------", "a\\nb           1", "\uFFFD[2J          20");
  }

  @Test
  void wrongUsageExitsWithTwoAndOneClearMessage() {
    String name = dataset("mode: replace, " + CITIES).name();
    String file = project.write("a.csv", cities(1, "Oslo")).toString();

    assertMisuse("--frobnicate", "run", "--frobnicate");
    assertMisuse("FILE", "deliver", name);
    assertMisuse(name, "deliver", "nowhere", file);
    assertMisuse(name, "rejects", "nowhere");
    assertMisuse("absent.csv", "deliver", name, "absent.csv");
    assertMisuse("2024-13", "deliver", name, file, "--period", "2024-13");
    assertMisuse("\"nowhere\" does not exist", "sql", "SELECT * FROM nowhere");
    dataset("mode: replace, mutation_kye: id, columns: {id: integer}");
    assertMisuse("mutation_key", "check");
  }

  @Test
  void onlyDebugShowsAStackTrace() {
    dataset("mode: replace, " + CITIES);

    assertThat(project.sluice("sql", "SELECT 1 / 0").expect(1).err())
        .contains("division by zero")
        .doesNotContain("\tat ");
    assertThat(project.sluice("sql", "SELECT 1 / 0", "--debug").expect(1).err()).contains("\tat ");
  }

  @Test
  void statusShowsDeliveriesMartsAndAddressesButNoPassword() throws IOException {
    TestDataset table = dataset("mode: replace, " + CITIES);
    project.write("marts/total.sql", "SELECT count(*) FROM " + table.name());
    table.load("2024", cities(3, "Oslo"));
    URI postgres = URI.create(project.environment.get("SLUICE_POSTGRES"));
    String password = postgres.getUserInfo().substring(postgres.getUserInfo().indexOf(':') + 1);

    String text = project.sluice("status").expect(0).out();
    String json = project.sluice("status", "--json").expect(0).out();

    assertThat(List.of(text, json))
        .allSatisfy(
            printed ->
                assertThat(printed)
                    .contains(":" + postgres.getPort(), project.environment.get("SLUICE_KAFKA"))
                    .doesNotContain(password));
    assertThat(text).containsPattern("2024 +loaded +3 +3").containsPattern("total.*up to date");
    JsonNode status = new ObjectMapper().readTree(json);
    assertThat(status.at("/datasets/0/name").asText()).isEqualTo(table.name());
    assertThat(status.at("/datasets/0/deliveries/0/rows_read").asLong()).isEqualTo(3);
    assertThat(status.at("/marts/0/stale").toString()).isEqualTo("false");
    assertThat(status.at("/lag/changes").toString()).isEqualTo("0");
  }

  @Test
  void aMartThatFailsIsStaleUntilItsQueryWorksAgain() {
    TestDataset table = dataset("mode: replace, " + CITIES);
    project.write("marts/shares.sql", "SELECT 10 / id AS share FROM " + table.name());
    table.load("2022", "id,city\n5,Oslo\n");

    assertThat(table.load("2023", "id,city\n0,Oslo\n").err())
        .containsPattern("shares is stale: .*division by zero");
    assertThat(table.rows("id")).containsExactly("0");
    assertThat(project.value("SELECT share FROM shares")).isEqualTo("2");
    assertThat(project.sluice("status").out())
        .containsPattern("stale for .*, since .*division by zero");
    project.sluice("run").expect(1);

    table.load("2024", "id,city\n2,Oslo\n");
    assertThat(project.value("SELECT share FROM shares")).isEqualTo("5");
    project.sluice("run").expect(0);
  }

  @Test
  void checkJudgesMartsAndChangesNothing(@TempDir Path directory) throws Exception {
    try (TestProject fresh =
        new TestProject(directory, "datasets: {places: {mode: replace, " + CITIES + "}}")) {
      fresh.write("marts/names.sql", "SELECT city FROM places");
      assertThat(fresh.sluice("check").expect(0).out()).contains("is valid");

      fresh.write("marts/names.sql", "SELECT town FROM places");
      assertThat(fresh.sluice("check").expect(2).err()).contains("names.sql", "town");

      assertThat(fresh.sluice("status").expect(0).out()).contains("not made yet");
      fresh.sluice("rejects", "places").expect(0);
      assertThat(
              fresh.rows("SELECT 1 FROM pg_namespace WHERE nspname ~ '^" + fresh.name + "(_|$)'"))
          .isEmpty();
      assertThat(directory.toFile().list()).containsExactlyInAnyOrder("sluice.yaml", "marts");
    }
  }

  @Test
  void rejectsListsEachRowWithItsReason() {
    TestDataset table = dataset("mode: replace, read: {max_errors: 1}, " + CITIES);
    table.load("2024", "id,city\n1,Oslo\ntwo,Alta\n");

    assertThat(project.sluice("rejects", table.name()).expect(0).out())
        .containsPattern("2024 +3 +id +\\w+ +.*'two'.* +two,Alta");
    assertThat(project.sluice("rejects", table.name(), "--csv").expect(0).out())
        .startsWith("delivery,line,column_name,code,message,raw\n2024,3,id,")
        .endsWith(",\"two,Alta\"\n");
  }

  private void assertMisuse(String mention, String... arguments) {
    Result result = project.sluice(arguments).expect(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(mention).doesNotContain("Exception");
  }
}
