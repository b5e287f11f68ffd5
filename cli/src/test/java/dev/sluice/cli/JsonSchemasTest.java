package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SpecVersion;
import dev.sluice.ingest.format.EventSplitter;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ProjectFolder;
import dev.sluice.schemas.row.RawRowReader;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

/** The published JSON Schemas agree with the parsers. */
class JsonSchemasTest {
  private static final Path ROOT = Path.of(System.getProperty("sluice.root"));
  private static final JsonSchemaFactory FACTORY =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012);
  private static final JsonSchema PROJECT = schema("sluice");
  private static final JsonSchema EVENT = schema("event");

  private static final String WHOLE =
      """
      name: shop
      time_zone: Europe/Oslo
      postgres: postgresql://app@localhost/shop
      kafka: {bootstrap_servers: ["localhost:9092"], properties: {linger.ms: 5}, partitions: "${N}"}
      sources:
        db: {cdc: "jdbc:postgresql:shop", password: "${N}", tables: [public.orders], prefix: db_}
        legacy: {debezium_topics: 'db1\\..*'}
        crm: {singer: [tap-crm, --config, crm.json], schedule: "0 * * * *"}
      datasets:
        db_orders: {exclude: card, columns: {total: {from: amount}}, expect_every: 15 minutes}
        people:
          mode: mutation
          mutation_key: [id]
          instruction: kind
          instructions: {I: insert, U: update, D: delete}
          time: at
          envelope: false
          exclude: [card]
          archive: archive
          snapshots: {every: month, keep: 2 years}
          statistics: {columns: [city], max_categories: 10}
          columns:
            id: {type: bigint, from: [Id, key.id], required: always, min: 1, max: 99}
            at: {type: date, format: DDMMYYYY, optional: true, track: false, was: day}
            city: {type: text, values: [a, b], separator: ";", pattern: "[ab;]+", warn: true, required: true}
            note: {type: text, strip: false, rename: {x: ""}, rewrite: {"(a)": '\\1'}, chain: false}
            price: numeric(8,2)
          read: {format: csv, delimiter: "\\t", header: false, fields: [id, at], encoding: latin1, decimal: ",",
                 nulls: ["", NA], strip: false, select: {city: a}, skip: {id: [1, 2]}, pad: true, instruction: false,
                 warnings: false, max_rows: 10, max_expansion: 200, max_errors: 5, max_deletes: 0.8}
          deliveries:
            - {file: a.zip, period: 2024-Q1, valid_from: 2024-02, replace: true, poll: 5 min, settle: 2s,
               read: {member: "*.json", records: 0.features, crs: "EPSG:25833", sheet: 2}}
            - data/{period}.csv
            - {file: "s3://b/a.csv", user: u, password: p, token: t, endpoint: "http://localhost:1", region: r}
            - {file: "gs://b/b.csv", anonymous: true}
            - {table: sales.orders, database: "postgresql://localhost/a", name: orders}
            - {query: SELECT 1}
            - {api: "http://localhost:1/d", accounts: "http://localhost:1/a", since: "2024-01-31", type: mutation}
        requests:
          mode: append
          columns: {time: timestamptz}
          read: {pattern: common}
          partition_by: {column: time, every: hour, keep: 90 days}
          statistics: false
          deliveries: logs/*.gz
        whole: {mode: replace, columns: {n: integer}, max_deletes: 80%}
      """;

  @Test
  void bothAreSoundSchemas() {
    JsonSchema draft = FACTORY.getSchema(SchemaLocation.of("classpath:draft/2020-12/schema"));

    assertThat(draft.validate(PROJECT.getSchemaNode())).isEmpty();
    assertThat(draft.validate(EVENT.getSchemaNode())).isEmpty();
  }

  @Test
  void theExamplesAndAProjectWithEveryKeyAreValid() throws IOException {
    assertThat(parse(tree(WHOLE)).datasets()).hasSize(3);
    assertThat(PROJECT.validate(tree(WHOLE))).isEmpty();
    try (Stream<Path> examples = Files.list(ROOT.resolve("examples"))) {
      assertThat(examples.map(folder -> folder.resolve("sluice.yaml")).filter(Files::exists))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(PROJECT.validate(tree(Files.readString(file)))).isEmpty());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'', ''",
    "/kafka, /$defs/kafka",
    "/sources/db, /$defs/source",
    "/datasets/people, /$defs/dataset",
    "/datasets/people/columns/id, /$defs/column",
    "/datasets/people/read, /$defs/read",
    "/datasets/people/deliveries/0, /$defs/delivery",
    "/datasets/people/snapshots, /$defs/snapshots",
    "/datasets/people/statistics, /$defs/statistics",
    "/datasets/requests/partition_by, /$defs/partition_by"
  })
  void aSectionHasTheKeysThatTheParserKnows(String section, String definition) {
    assertThat(PROJECT.getSchemaNode().requiredAt(definition + "/properties").properties())
        .map(Map.Entry::getKey)
        .containsExactlyInAnyOrderElementsOf(choices(section + "/unknown", "The choices are: "));
  }

  @ParameterizedTest
  @CsvSource({
    "/datasets/people/mode, dataset/properties/mode, one of",
    "/datasets/people/read/format, read/properties/format, one of",
    "/datasets/people/deliveries/6/type, delivery/properties/type, one of",
    "/datasets/requests/partition_by/every, partition_by/properties/every, one of",
    "/datasets/people/columns/price, type, the types are"
  })
  void aChoiceHasTheWordsThatTheParserKnows(String key, String definition, String lead) {
    assertThat(PROJECT.getSchemaNode().requiredAt("/$defs/" + definition + "/anyOf/0/enum"))
        .map(JsonNode::asText)
        .containsExactlyInAnyOrderElementsOf(choices(key, lead));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /name                                    | Shop
          /postgres                                | localhost
          /kafka/partitions                        | 257
          /sources/db/singer                       | tap
          /sources/crm/tables                      | [a]
          /datasets/Whole                          | {mode: append, columns: {n: text}}
          /datasets/whole/time                     | n
          /datasets/whole/max_deletes              | 120%
          /datasets/whole/columns                  | {}
          /datasets/whole/expect_every             | daily
          /datasets/requests/mutation_key          | time
          /datasets/requests/instructions          | {I: insert}
          /datasets/requests/partition_by          | {every: day}
          /datasets/people/envelope                | 2
          /datasets/people/snapshots/every         | hour
          /datasets/people/snapshots/keep          | 90
          /datasets/people/columns/id/values       | []
          /datasets/people/read/delimiter          | ab
          /datasets/people/read/max_errors         | -1
          /datasets/people/deliveries/0/query      | SELECT 1
          /datasets/people/deliveries/0/poll       | 1 week
          /datasets/people/deliveries/5/valid_from | 2024
          """)
  void bothRefuseABadSetting(String key, String value) {
    assertBothRefuse(changed(key, value));
  }

  @Test
  void withoutSourcesADatasetNeedsItsModeKeyAndTypes() {
    Stream.of(
            "{columns: {n: text}}",
            "{mode: append}",
            "{mode: mutation, columns: {n: text}}",
            "{mode: append, columns: {n: {from: m}}}")
        .forEach(dataset -> assertBothRefuse(tree("{name: a, datasets: {d: " + dataset + "}}")));
    assertBothRefuse(tree("name: a"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | {"op": "insert", "time": "2026-03-01T09:30:00.123456+01:00", "id": "a", "data": {"n": 1}}
          true  | {"op": "update", "time": "2026-03-01 09:30", "id": 7, "data": {"n": 1}, "more": 1}
          true  | {"op": "mutate", "time": "2026-03-01", "data": {"n": 1}}
          true  | {"op": "delete", "time": null, "id": null, "data": {"n": 1}}
          true  | {"n": 1, "time": 5, "id": [], "data": 3}
          false | {"op": "upsert", "data": {"n": 1}}
          false | {"op": null, "data": {"n": 1}}
          false | {"op": "insert", "n": 1}
          false | {"op": "insert", "data": [{"n": 1}]}
          false | {"op": "insert", "time": 1772357400, "data": {"n": 1}}
          false | {"op": "insert", "time": "soon", "data": {"n": 1}}
          false | {"op": "insert", "id": {}, "data": {"n": 1}}
          false | [{"n": 1}]
          """)
  void bothJudgeAnEventAlike(boolean good, String event) {
    EventSplitter splitter =
        new EventSplitter(
            parse(
                    tree(
                        "{name: a, datasets: {d: {mode: mutation, mutation_key: n, columns: {n: integer}}}}"))
                .dataset("d"),
            ZoneOffset.UTC);
    RawRowWriter out = new RawRowWriter();
    splitter.write(splitter.read(event.getBytes(UTF_8)), 1, out);
    RawRowReader row = new RawRowReader(out.drain());
    row.next();

    assertThat(row.unreadable().isEmpty()).as("the parser takes it").isEqualTo(good);
    assertThat(EVENT.validate(event, InputFormat.JSON).isEmpty())
        .as("the schema takes it")
        .isEqualTo(good);
  }

  private static void assertBothRefuse(JsonNode project) {
    assertThatThrownBy(() -> parse(project)).isInstanceOf(ConfigurationException.class);
    assertThat(PROJECT.validate(project)).isNotEmpty();
  }

  /** Returns what the parser offers in place of a wrong key or word. */
  private static List<String> choices(String key, String lead) {
    JsonNode project = changed(key, "wrong");
    assertBothRefuse(project);
    String message = catchThrowable(() -> parse(project)).getMessage();
    return List.of(
        message
            .substring(message.indexOf(lead) + lead.length())
            .replace(" and numeric(p,s)", "")
            .strip()
            .split(", "));
  }

  private static JsonNode changed(String key, String value) {
    JsonNode project = tree(WHOLE);
    int last = key.lastIndexOf('/');
    ((ObjectNode) project.requiredAt(key.substring(0, last)))
        .set(key.substring(last + 1), tree(value));
    return project;
  }

  private static Project parse(JsonNode project) {
    return ProjectFolder.read(ROOT, Path.of("sluice.yaml"), project.toString(), Map.of("N", "8"));
  }

  private static JsonNode tree(String yaml) {
    return new ObjectMapper().valueToTree(new Yaml().<Object>load(yaml));
  }

  private static JsonSchema schema(String name) {
    try {
      return FACTORY.getSchema(Files.readString(ROOT.resolve("schemas/" + name + ".schema.json")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
