package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sluice.catalog.statistics.ColumnStatistics;
import dev.sluice.catalog.statistics.Profile;
import dev.sluice.schemas.codec.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Statistics of deliveries, against what Postgres computes from the same rows. */
class StatisticsTest {
  private static final String YAML =
      """
      datasets:
        kinds:
          mode: append
          columns: {n: bigint, price: numeric, x: double precision, day: date, word: text, flag: boolean, doc: jsonb}
        large:
          mode: append
          columns: {id: bigint, rising: double precision, sparse: integer, grade: integer, name: text}
        shops:
          mode: replace
          mutation_key: [id]
          columns: {id: integer, staff: {type: integer, max: 10}, town: text}
          read: {max_errors: 5}
          statistics: {columns: [staff, town], max_categories: 2}
        moves:
          mode: mutation
          mutation_key: [id]
          instruction: type
          columns: {id: integer, size: integer}
        plain:
          mode: append
          columns: {id: integer}
          statistics: false
      """;

  @TempDir static Path directory;
  private static TestProject project;

  @BeforeAll
  static void start() {
    project = new TestProject(directory, YAML);
    project.write("marts/kinds_again.sql", "SELECT n, price, x, day, word, flag, doc FROM kinds");
    project.serving();
  }

  @AfterAll
  static void stop() throws Exception {
    project.close();
  }

  @Test
  void aDeliveryHasTheFiguresThatPostgresComputesForAMartOfItsRows() {
    project
        .deliver(
            "kinds",
            "kinds.csv",
            """
            n,price,x,day,word,flag,doc
            9007199254740993,1.0,1e-7,2024-02-29,aB,yes,[1]
            9007199254740992,1.00,-2.5,0044-03-15 BC,"a\tb",no,[1]
            -3,10,1e30,infinity,é,yes,{}
            ,-0.25,,0001-01-01,,,
            7,2.5,4,12000-01-01,a\\b,yes,{}
            """)
        .expect(0);

    Map<String, ColumnStatistics> delivery = stats("kinds").get(0).columns();

    assertThat(delivery.get("n").max()).contains("9007199254740993");
    assertThat(delivery.get("word").min()).contains("a\tb");
    assertThat(delivery.get("price").distinct()).isEqualTo(4);
    assertThat(delivery)
        .usingRecursiveComparison()
        .withEqualsForType((a, b) -> Math.abs(a - b) <= Math.abs(a) * 1e-12, Double.class)
        .ignoringFields("price.frequencies")
        .isEqualTo(stats("kinds_again").get(0).columns());
    assertThat(project.sluice("stats", "kinds_again", "2024").expect(2).err())
        .contains("only a dataset");
  }

  @Test
  void aLargeDeliveryHasExactFiguresAndMarksItsEstimates() {
    int rows = 150_000;
    StringBuilder csv = new StringBuilder("id,rising,sparse,grade,name\n");
    for (long i = 0; i < rows; i++) {
      csv.append(1_000_000_000_000L + i).append(',').append((double) (i * i) / 8).append(',');
      csv.append(i % 100 == 0 ? i : "")
          .append(',')
          .append(i % 7)
          .append(",a rather long name that fills steps ")
          .append(i % 40_000)
          .append('\n');
    }
    project.deliver("large", "large.csv", csv.toString()).expect(0);

    Map<String, ColumnStatistics> columns = stats("large").get(0).columns();

    ColumnStatistics id = columns.get("id");
    assertThat(id.min()).contains("1000000000000");
    assertThat(id.max()).contains("1000000149999");
    assertThat(id.mean().orElseThrow()).isCloseTo(1_000_000_074_999.5, within(0.01));
    assertThat(id.standardDeviation().orElseThrow())
        .isCloseTo(Math.sqrt(rows * (rows + 1.0) / 12), within(1e-6));
    assertThat(id.medianEstimated()).isTrue();
    assertThat(Math.sqrt(columns.get("rising").median().orElseThrow() * 8))
        .isCloseTo(75_000, within(1500.0));
    assertThat(columns.get("sparse").missing()).isEqualTo(148_500);
    assertThat(columns.get("sparse").median()).contains(74_950.0);
    assertThat(columns.get("sparse").medianEstimated()).isFalse();
    assertThat(columns.get("name").distinct()).isCloseTo(40_000, within(1200L));
    assertThat(columns.get("grade").frequencies())
        .hasSize(7)
        .contains(new ColumnStatistics.Frequency("6", 21_428));
    assertThat(project.sluice("stats", "large").out())
        .containsPattern("name +large.csv +150,000 +0 +~")
        .containsPattern("grade +large.csv +150,000 +0 +7 +0 +6 ")
        .contains("~ marks an estimate");
  }

  @Test
  void followReplayReplaceAndUndoAndStandBesideTheDeliveryBefore() {
    TestDataset shops = new TestDataset(project, "shops");
    shops.load("2024-Q2", "id,staff,town\n1,2,Ede\n2,4,Ede\n2,9,Oss\n3,30,Oss\n");
    shops.load("2024-Q1", "id,staff,town\n1,1,Ede\n2,1,Oss\n3,4,Urk\n");
    assertThat(means("shops")).containsExactly("2024-Q2 3.0", "2024-Q1 2.0");
    assertThat(stats("shops").get(0).columns()).containsOnlyKeys("staff", "town");
    assertThat(project.sluice("stats", "shops").out())
        .containsPattern("town +Ede +2\n")
        .containsPattern("staff +1 +0 +2\n");

    project.define(
        YAML.replace("max: 10", "max: 99")
            .replace("staff: {type: integer", "staff: {type: bigint"));
    project.sluice("replay", "shops").expect(0);
    assertThat(means("shops")).containsExactly("2024-Q2 12.0", "2024-Q1 2.0");

    shops.load("2024-Q1", "id,staff,town\n1,8,Ede\n", "--replace");
    assertThat(means("shops", "2024-Q01")).containsExactly("2024-Q1 8.0");

    project.sluice("undo", "shops", "2024-Q2").expect(0);
    assertThat(means("shops")).containsExactly("2024-Q1 8.0");
    assertThat(project.sluice("stats", "shops", "2024-Q2").expect(2).err())
        .contains("it was undone");
  }

  @Test
  void leaveOutTheRowsThatDelete() {
    new TestDataset(project, "moves")
        .load("2024", "type,id,size\ninsert,1,5\ninsert,2,\ndelete,3,99\n");

    ColumnStatistics size = stats("moves").get(0).columns().get("size");

    assertThat(List.of(size.count(), size.missing())).containsExactly(1L, 1L);
    assertThat(size.max()).contains("5");
  }

  @Test
  void aDatasetWithoutThemIsMeasuredAsItStands() {
    new TestDataset(project, "plain").load("2024", "id\n1\n4\n");

    assertThat(stats("plain").get(0).name()).isEqualTo("plain");
    assertThat(stats("plain").get(0).columns().get("id").median()).contains(2.5);
    assertThat(project.sluice("stats", "plain", "2024").expect(2).err())
        .contains("loaded without them");
    assertThat(project.sluice("stats", "nothing").expect(2).err())
        .contains("Cannot find the table 'nothing'");
  }

  private static List<String> means(String... arguments) {
    return stats(arguments).stream()
        .map(profile -> profile.name() + " " + profile.columns().get("staff").mean().orElseThrow())
        .toList();
  }

  private static List<Profile> stats(String... arguments) {
    String[] line =
        Stream.concat(Stream.of("stats", "--json"), Stream.of(arguments)).toArray(String[]::new);
    return List.of(Json.read(project.sluice(line).expect(0).out(), Profile[].class));
  }
}
