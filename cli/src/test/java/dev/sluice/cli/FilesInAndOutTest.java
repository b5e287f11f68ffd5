package dev.sluice.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.ingest.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code init}, {@code check DATASET FILE} and {@code export}. */
class FilesInAndOutTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a.csv | Zip Code,n,big/0650,1,3000000000/1234,NA,1 | zip_code: text~n: {type: integer, rename: {"NA": ""}}~big: bigint~mutation_key: [zip_code]
          a.csv | x;n/a;−1 234,5/a;2 | n: numeric
          a_202401.csv | code,Город,since,until/NA,а,1/NO,б,2/SE,в,3,4 | [code]~город: text~pad: true~period: 2024-01
          a_2024_01_31.json | {"meta":{"tags":[{"t":1}]},"rows":[{"id":1,"x":[{},{},{}]},{"id":2}]} | records: rows~period: 2024-01-31
          a.csv | Title//x;price;day/a;1.234,5;31.12.2024/a;2;01.02.2024 | mode: append~price: numeric~day: date~decimal: ","
          a.csv | x,n,day/a,"1,500",01-02-2024/a,2,03-04-2024 | n: text  # These look like numbers~day: text  # These look like dates
          a.csv | x,day,at,tel/a,01-02-2024,2024-01-05T10:00Z,+47/a,31-01-2024,2024-01-05 10:00,1 | format: DD/MM/YYYY~at: timestamptz~tel: text
          a.csv | price,price %,price,Ålder/1,2,3,yes | from: "price %"~fields: [price, "price %", price_2~alder: {type: boolean, from: Ålder}
          a-2024-Q1.txt | 0001;Oslo/0002;Ås | header: false~column_1: text~period: 2024-Q1
          a.json | {"rows":[{"id":1,"code":"12","tags":[1]},{"id":2,"x":1.5}]} | records: rows~code: text~tags: jsonb~x: numeric~[id]
          a.geojson | {"features":[{"type":"Feature","properties":{"n":1},"geometry":{"type":"Point","coordinates":[500000,0]}}],"crs":"EPSG:32632"} | geometry: geometry
          """)
  void draftsAProjectThatTakesItsSample(String name, String content, String expected) {
    TestProject project = new TestProject(directory, "");
    String file = project.write(name, content.replace('/', '\n')).toString();

    project.sluice("init", file).expect(2);
    assertThat(project.sluice("init", file, "--force").expect(0).out())
        .contains(expected.split("~", -1));
    project.sluice("check", "a", file).expect(0);
  }

  @ParameterizedTest
  @CsvSource({
    "tilsyn/tilsyn.csv, tilsyn, 'dato: {type: date, format: DDMMYYYY}~postnr: text~[tilsynid]'",
    "tilsyn/postnummer-2024.tsv, postnummer, encoding: windows-1252~header: false~[column_1]",
    "sp500/2023-06-20.csv, sp500, [symbol]~gics_sector: text~period: 2023-06-20"
  })
  void draftsRealFiles(String sample, String dataset, String expected) {
    TestProject project = new TestProject(directory, "");
    String file = SharedData.path(sample).toString();

    assertThat(project.sluice("init", file, "--force").expect(0).out())
        .contains(expected.split("~", -1));
    project.sluice("check", dataset, file).expect(0);
  }

  @Test
  void neverDraftsPartsOfATableAsItsVersions() {
    TestProject project = new TestProject(directory, "");
    String january = project.write("t-2024-01.csv", "id\n1\n2\n").toString();
    String others = project.write("t-2024-02.csv", "id\n3\n").toString();
    String same = project.write("t-2024-03.csv", "id\n2\n").toString();

    assertThat(project.sluice("init", january, others, "--force").expect(0).out())
        .contains("mode: mutation", "t-{period}.csv");
    assertThat(project.sluice("init", january, same, "--force").expect(0).out())
        .contains("mode: replace");
  }

  @Test
  void aDryRunFindsEveryBadRowAndNeedsNoServer() {
    TestProject project =
        new TestProject(
            directory,
            "datasets: {d: {mode: replace, mutation_key: id, columns: {id: integer, n: {type: numeric, max: 5, warn: true}}}}");
    project.environment.clear();
    String many = IntStream.range(10, 2000).mapToObj(id -> id + ",1\n").collect(joining());
    Path file = project.write("d.csv", "id,n\n1,1.5\n1,1.50\nx,1\n2,9\n" + many + "1,2\n");

    assertThat(project.sluice("check", "d", file.toString()).expect(1).err())
        .contains(
            "line 4, column id",
            "line 5, column n",
            "line 1996: An earlier row has the key '1'",
            "2 of 1,995 rows are bad")
        .doesNotContain("line 3");
    assertThat(directory.resolve(".sluice")).doesNotExist();
  }

  @Test
  void aDryRunGivesAReasonForEachInvalidGeoJsonFile() throws IOException {
    TestProject project =
        new TestProject(directory, "datasets: {d: {mode: append, columns: {shape: geometry}}}");
    for (String folder : List.of("invalid_structure", "invalid_geometries")) {
      for (Path file : files("geojson/" + folder)) {
        TestProject.Result result = project.sluice("check", "d", file.toString());
        if (file.toString().matches(".*(_ccw|_cw|id_type|no_properties|lowercase)\\.geojson")) {
          // Their meaning is plain, and RFC 7946 asks readers to take either winding.
          assertThat(result.expect(0).out())
              .as(file.toString())
              .contains(file.toString().contains("cw.") ? "fits" : "strict GeoJSON");
        } else {
          assertThat(result.err())
              .as(file.toString())
              .contains(file.getFileName() + ", line ", "would be refused");
        }
      }
    }
  }

  @Test
  void exportsWhatWasLoaded() throws Exception {
    String yaml =
        """
        datasets:
          shapes: {mode: append, columns: {shape: geometry}}
          texts: {mode: replace, mutation_key: id, columns: {id: integer, t: text, n: numeric, j: jsonb}}
        """;
    try (TestProject project = new TestProject(directory, yaml).serving()) {
      project
          .deliver(
              "texts",
              "t.jsonl",
              """
          {"id":10,"t":"=1+1","n":-1.50,"j":{"a":[1]}}
          {"id":2,"t":""}
          {"id":3,"t":"+47 22;\\"x\\""}
          """,
              "--period",
              "initial")
          .expect(0);

      assertThat(export(project, "texts", "t.csv"))
          .isEqualTo(
              """
              id,t,n,j,_valid_from,_delivery
              2,"",,,-infinity,initial
              3,"+47 22;""x""\",,,-infinity,initial
              10,'=1+1,-1.50,"{""a"": [1]}",-infinity,initial
              """);
      assertThat(export(project, "texts_history", "t.jsonl"))
          .contains("{\"id\":10,\"t\":\"=1+1\",\"n\":-1.50,\"j\":{\"a\": [1]},")
          .hasLineCount(3);
      project.sluice("export", "texts", "-o", directory.resolve("t.geojson").toString()).expect(2);
      project.sluice("export", "other", "-o", directory.resolve("t.csv").toString()).expect(2);

      ObjectMapper mapper = new ObjectMapper();
      List<JsonNode> expected = new ArrayList<>();
      StringBuilder documents = new StringBuilder();
      for (Path file : files("geojson/valid")) {
        JsonNode document = mapper.readTree(file.toFile());
        (document.has("features") ? document.get("features").valueStream() : Stream.of(document))
            .forEach(item -> expected.add(item.has("geometry") ? item.get("geometry") : item));
        documents.append(Files.readString(file));
      }
      project.deliver("shapes", "all.geojson", documents.toString()).expect(0);

      assertThat(
              mapper
                  .readTree(export(project, "shapes", "s.geojson"))
                  .get("features")
                  .valueStream()
                  .map(feature -> essence(feature.get("geometry"))))
          .containsExactlyInAnyOrderElementsOf(
              expected.stream().map(FilesInAndOutTest::essence).toList());
    }
  }

  /** Spells a geometry's type and positions, whatever the spelling of its numbers. */
  private static String essence(JsonNode node) {
    if (node.isObject()) {
      return node.get("type").asText()
          + essence(node.has("geometries") ? node.get("geometries") : node.get("coordinates"));
    }
    return node.isArray()
        ? node.valueStream().map(FilesInAndOutTest::essence).toList().toString()
        : node.isNull() ? "null" : "" + node.doubleValue();
  }

  private String export(TestProject project, String table, String name) throws IOException {
    project.sluice("export", table, "-o", directory.resolve(name).toString()).expect(0);
    return Files.readString(directory.resolve(name));
  }

  private static List<Path> files(String folder) throws IOException {
    try (Stream<Path> files = Files.list(SharedData.path(folder))) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.csv | n;m/20.000;1/1.234,5;2 | | 1 | line 2: the point in '20.000' may group thousands
          a.csv | n;m/12,5;1/1;-1.500 | | 1 | line 3: the point in '-1.500' may group thousands
          a.csv | n;m/20.000;1/1.234,5;2 | decimal: ',' | 0 | 20000
          a.csv | n;m/20.000;1,234.5/0.125;1,234,567 | | 0 | 20.000
          a.csv | n;m/12,5;1.5/0.500;1234.567 | | 0 | 12.5
          a.jsonl | {"n":1.500,"m":"1,5","i":20.000} | | 0 | 20
          """)
  void neverTakesAPointThatMayGroupThousandsForADecimalSign(
      String name, String content, String read, int exitCode, String expected) {
    TestProject project =
        new TestProject(
            directory,
            "datasets: {d: {mode: append, columns: {n: numeric, m: real, i: {type: integer, optional: true}}, read: {%s}}}"
                .formatted(read == null ? "" : read));
    Path file = project.write(name, content.replace('/', '\n'));

    TestProject.Result result = project.sluice("check", "d", file.toString()).expect(exitCode);

    assertThat(exitCode == 0 ? result.out() : result.err()).contains(expected);
  }
}
