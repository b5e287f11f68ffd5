package dev.sluice.cli.singer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.TestProject;
import dev.sluice.ingest.SharedData;
import dev.sluice.ingest.singer.protocol.SingerJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TapPostgresTest {
  private TestProject project;
  private TapSource source;

  @BeforeEach
  void createSource(@TempDir Path folder) {
    project = new TestProject(folder, TargetSchema.YAML);
    source = new TapSource(project);
  }

  @AfterEach
  void closeSource() {
    source.close();
  }

  @Test
  void agreesWithTheOriginalOnNorthwind() throws IOException {
    source.withNorthwind();

    assertThat(
            SingerJson.tree(source.discover().toString().replace(source.database, "northwind"))
                .get("streams"))
        .containsExactlyInAnyOrderElementsOf(
            SingerJson.tree(captured("discover.json")).get("streams"));

    project.write(
        "catalog.json", captured("properties.json").replace("northwind", source.database));
    assertThat(comparable(source.sync(""))).isEqualTo(comparable(captured("full_table.singer")));

    source.session.execute(
        "ALTER SCHEMA public RENAME TO hidden; CREATE SCHEMA public; ALTER TABLE hidden.shippers SET SCHEMA public; DROP SCHEMA hidden CASCADE");
    String first = source.select("INCREMENTAL", "shipper_id").sync("");
    assertThat(comparable(first)).isEqualTo(comparable(captured("incremental_1.singer")));
    assertThat(comparable(source.sync(TapSource.lastState(first))))
        .isEqualTo(comparable(captured("incremental_2.singer")));
  }

  @Test
  void carriesEveryValueAsItIs() {
    source.session.execute(
        """
        CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN price AS numeric(5,2);
        CREATE TABLE "a ""b" (a numeric, b float8, c timestamptz, d date, e text, f text[], g int[], h jsonb, i bit(1), j mood, k price, l interval);
        INSERT INTO "a ""b" VALUES
          (12345678901234567890.123456789, 1e30, '2024-01-01 12:00:00.5+03', '12345-01-01', E'\\\\N\\t"é\\n\\001', ARRAY['NULL', NULL, 'a,"\\}', ''], '[0:1][1:1]={{1},{2}}', '{"a": 1}', '1', 'ok', 1.5, '1 day'),
          ('NaN', '-Infinity', '0044-03-15 10:00+00 BC', 'infinity', '', '{}', NULL, NULL, '0', NULL, NULL, NULL)""");

    String output = source.select("FULL_TABLE", "").sync("");

    assertThat(TapSource.records(output))
        .containsExactly(
            """
            {"a":12345678901234567890.123456789,"b":1E+30,"c":"2024-01-01T09:00:00.500000+00:00","d":"12345-01-01T00:00:00+00:00",\
            "e":"\\\\N\\t\\"é\\n\\u0001","f":["NULL",null,"a,\\"\\\\}",""],"g":[[1],[2]],"h":"{\\"a\\": 1}","i":true,"j":"ok","k":1.50}""",
            """
            {"a":"NaN","b":"-Infinity","c":"0044-03-15T10:00:00+00:00 BC","d":"infinity","e":"","f":[],"g":null,"h":null,"i":false,"j":null,"k":null}""");
    assertThat(TapSource.messages(output, "SCHEMA").get(0).at("/schema/properties/k"))
        .hasToString(
            """
            {"type":["null","number"],"exclusiveMaximum":true,"maximum":1000,"multipleOf":0.01,"exclusiveMinimum":true,"minimum":-1000}""");
  }

  @Test
  void keepsTheBookmarkFiniteAndDropsItWithItsKey() {
    source.session.execute(
        "CREATE TABLE t (id int PRIMARY KEY, at timestamp); INSERT INTO t VALUES (1, NULL), (2, '2024-01-01'), (3, '2024-01-02'), (4, 'infinity')");
    String first = source.select("INCREMENTAL", "at").sync("");
    source.session.execute("INSERT INTO t VALUES (5, '2024-01-03')");

    assertThat(TapSource.records(first)).hasSize(4);
    assertThat(TapSource.messages(source.sync(TapSource.lastState(first)), "RECORD"))
        .map(message -> message.at("/record/id").asInt())
        .containsExactly(3, 5, 4);
    assertThat(
            TapSource.records(source.select("INCREMENTAL", "id").sync(TapSource.lastState(first))))
        .hasSize(5);
  }

  @Test
  void refusesWhatItCannotSyncBeforeItPrintsAnything() {
    source.session.execute(
        "CREATE TABLE t (id int); CREATE SCHEMA other; CREATE TABLE other.t (id int)");

    TestProject.Result sameName = source.select("FULL_TABLE", "").run("").expect(2);
    assertThat(sameName.out()).isEmpty();
    assertThat(sameName.err()).contains("has the same stream name");
    assertThat(source.select("INCREMENTAL", "gone").run("").expect(2).err())
        .contains("'gone', which is no column");

    source.config.put("include_schemas_in_destination_stream_name", "true").put("schema", "public");
    TestProject.Result qualified = source.select("FULL_TABLE", "").run("").expect(0);
    assertThat(TapSource.messages(qualified.out(), "SCHEMA"))
        .map(message -> message.get("stream").asText())
        .containsExactly("other_t", "public_t");
    assertThat(qualified.err()).contains("no such setting: schema");

    source.config.put("password", "wrong-secret");
    assertThat(source.run("").expect(3).err())
        .contains("Cannot connect")
        .doesNotContain("wrong-secret");
  }

  private static String captured(String file) throws IOException {
    return Files.readString(SharedData.path("northwind/captured").resolve(file));
  }

  /** Leaves out what differs between any two runs. */
  private List<JsonNode> comparable(String output) {
    return output
        .replace(source.database, "northwind")
        .replaceAll("\"version\": ?\\d+", "\"version\": 1")
        .replaceAll(
            "\"time_extracted\": ?\"[-\\d]{10}T[:\\d]{8}\\.\\d{6}Z\"", "\"time_extracted\": 1")
        .lines()
        // The original can resume in the middle of a table.
        .filter(line -> !line.matches(".*\"xmin\": \\d.*"))
        .map(SingerJson::tree)
        .toList();
  }
}
