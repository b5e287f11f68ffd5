package dev.sluice.schemas.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.sluice.schemas.error.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectFolderTest {
  private static final String DATASETS = "datasets: {d: {mode: append, columns: {a: text}}}\n";

  @TempDir Path folder;

  @Test
  void takesScalarsAsWrittenAndKeepsTheirOrder() throws IOException {
    Column column =
        dataset(
                "mode: append, columns: {No: {type: text, values: [no, 010, 1.10, 2024-01-01, null], rename: {z: 1, a: , 00: 0}}}")
            .columns()
            .get(0);

    assertThat(column.name()).isEqualTo("No");
    assertThat(column.rules().values()).containsExactly("no", "010", "1.10", "2024-01-01", "null");
    assertThat(column.cleaning().rename())
        .containsExactly(entry("z", "1"), entry("a", ""), entry("00", "0"));
  }

  @Test
  void readsAFileSavedOnWindowsWithAnchorsAndVariables() throws IOException {
    String yaml =
        """
        name: shop
        time_zone: europe/oslo
        kafka: {bootstrap_servers: [a:1, b:2], partitions: 2, properties: {x: "${WORD}$${WORD}"}}
        datasets:
          second: &base
            mode: mutation
            mutation_key: id
            columns: {id: bigint, at: {type: date, from: [Day, Dato]}}
            instruction: op
            instructions: {U: update, D: Delete}
            time: at
            read: {encoding: latin-1, max_errors: 1_000}
            deliveries:
              - {file: a.csv, period: 2024-Q1, replace: true, read: {delimiter: '\\t'}}
          first:
            <<: *base
            mutation_key: [id, at]
        """;

    Project project = read("\uFEFF" + yaml.replace("\n", "\r\n"), Map.of("WORD", "$1"));

    assertThat(project.timeZone()).isEqualTo(ZoneId.of("Europe/Oslo"));
    assertThat(project.kafka())
        .isEqualTo(new KafkaSettings(Optional.of("a:1,b:2"), Map.of("x", "$1${WORD}"), 2));
    assertThat(project.datasets())
        .extracting(Dataset::key)
        .containsExactly(List.of("id"), List.of("id", "at"));
    Dataset first = project.dataset("first");
    assertThat(first.instructions())
        .containsExactly(entry("U", Instruction.MUTATE), entry("D", Instruction.DELETE));
    assertThat(first.deliveries().get(0).read())
        .extracting(ReadSettings::encoding, ReadSettings::maxErrors, ReadSettings::delimiter)
        .containsExactly("ISO-8859-1", 1000L, Optional.of("\t"));
  }

  @Test
  void letsTheEnvironmentOverrideAddressesThatItCannotFill() throws IOException {
    Project project =
        read(
            "name: p\nkafka: ${UNSET}\npostgres: ${UNSET}\n" + DATASETS,
            Map.of("SLUICE_KAFKA", "k:1", "SLUICE_POSTGRES", "postgresql://db/x"));

    assertThat(project.kafka().bootstrapServers()).contains("k:1");
    assertThat(project.postgres()).contains("postgresql://db/x");
  }

  @Test
  void tellsAShareFromANumberOfRows() throws IOException {
    String base = "mode: replace, columns: {a: text}, ";

    assertThat(dataset(base + "max_deletes: 80%").read().maxDeletes())
        .isEqualTo(new DeleteLimit.Share(0.8));
    assertThat(dataset(base + "read: {max_deletes: 1.0}").read().maxDeletes())
        .isEqualTo(new DeleteLimit.Share(1));
    assertThat(dataset(base + "max_deletes: 1, read: {header: no}").read().maxDeletes())
        .isEqualTo(new DeleteLimit.Count(1));
  }

  @Test
  void namesTheFileLineAndKeyAndTheNearestKnownKey() {
    assertThatThrownBy(
            () ->
                read(
                    "name: p\ndatasets:\n  d:\n    mode: append\n    colums: {a: text}\n",
                    Map.of()))
        .hasMessageStartingWith(
            folder.resolve("sluice.yaml")
                + ", line 5, datasets.d.colums: Unknown key 'colums'. Did you mean 'columns'?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      columns: {a: text} | 'mode' is missing
      mode: upsert, columns: {a: text} | one of append, replace, mutation
      mode: append, columns: {a: text, a: date} | already given on line 3
      mode: append, columns: {a: string} | the types are
      mode: append, columns: {a: } | has no type
      mode: append, columns: {a: {type: integer, min: few}} | few
      mode: append, columns: {xmin: text} | every table has that column
      mode: append, columns: {ææææææææææææææææææææææææææææææææ: text} | 1 to 63 bytes
      mode: append, columns: {a: text, b: {type: text, was: a}} | Cannot rename
      mode: append, columns: {a: text}, key: a | Did you mean 'mutation_key'
      mode: append, columns: {a: text}, mutation_key: a | takes no key
      mode: mutation, columns: {a: text} | needs a 'mutation_key'
      mode: replace, columns: {id: text}, mutation_key: ID | Did you mean 'id'
      mode: replace, columns: {a: jsonb}, mutation_key: a | cannot be part of a key
      mode: replace, columns: {a: {type: text, track: false}}, mutation_key: a | always tracked
      mode: replace, columns: {a: text}, instruction: op | Only the mode mutation
      mode: replace, columns: {a: date}, time: a | dated as a whole
      mode: append, columns: {a: text}, time: a | its type is text
      mode: replace, columns: {a: text}, max_deletes: 1.5 | up to 100%
      mode: append, columns: {a: text}, snapshots: {every: month} | keeps no history
      mode: replace, columns: {a: text}, snapshots: {every: hour} | dates have no hours
      mode: replace, columns: {snapshot_date: date}, snapshots: {every: day} | rename
      mode: replace, columns: {a: text}, snapshots: {every: day, keep: 90} | such as 90 days
      mode: replace, columns: {a: text}, snapshots: {every: day, keep: 1001 years} | over 1000 years
      mode: replace, columns: {a: text}, keep: 90 days | under 'snapshots' or 'partition_by'
      mode: replace, columns: {a: date}, partition_by: {column: a, every: day} | Only the mode append
      mode: append, columns: {a: text}, partition_by: {column: a, every: day} | its type is text
      mode: append, columns: {a: date}, partition_by: {column: a, every: hour} | dates have no hours
      mode: append, columns: {a: {type: text, rename: {x: ~}}} | read.nulls
      mode: append, columns: {a: text}, read: {max_rows: 0} | from 1 up
      mode: append, columns: {a: text}, read: {select: {a: []}} | No row could be selected
      mode: append, columns: {a: text}, exclude: a | No column is left
      mode: append, columns: {a: text}, read: {crs: EPSG:1} | EPSG registry
      mode: append, columns: {a: text}, read: {encoding: ansi} | name an encoding
      mode: append, columns: {a: text}, read: {pattern: '(?<a>x'} | RE2
      mode: append, columns: {a: text}, read: {pattern: commn} | write common, combined
      mode: append, columns: {a: text}, deliveries: [{file: 'ftp://b/k'}] | Cannot read from ftp://
      mode: append, columns: {a: text}, deliveries: ['s3://b'] | s3://bucket/name
      mode: append, columns: {a: text}, deliveries: ['https://h/{period}.csv'] | takes no pattern
      mode: append, columns: {a: text}, deliveries: [{file: a, table: b}] | exactly one of
      mode: append, columns: {a: text}, deliveries: [{file: a, token: b}] | does not apply
      mode: append, columns: {a: text}, deliveries: [{table: 'a; drop table b'}] | as SQL does
      mode: append, columns: {a: text}, deliveries: [{api: 'https://h/d', period: 2024}] | gives each delivery
      mode: append, columns: {a: text}, deliveries: [{file: a, poll: soon}] | such as 5 minutes
      mode: append, columns: {a: text}, deliveries: [{file: '{date}.csv'}] | Cannot use {date}
      mode: append, columns: {a: text}, deliveries: [{file: '{period:YYYYDD}'}] | give the year
      mode: append, columns: {a: text}, deliveries: [{file: '{period}', period: 2024}] | already gives
      mode: append, columns: {a: text}, deliveries: [{file: a, period: 2024-13}] | run from 1 to 12
      mode: append, columns: {a: text}, deliveries: [x/a.csv, y/a.csv] | count as one delivery
      mode: append, columns: {a: text}, deliveries: ['${NOPE}'] | NOPE is not set
      """)
  void refusesAWrongDataset(String settings, String reason) {
    assertThatThrownBy(() -> dataset(settings))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll("sluice.yaml, line 3, datasets.d", reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Food", "my-shop", "pg_x", "a_meta", "information_schema"})
  void refusesAProjectNameThatCannotBeItsSchema(String name) {
    assertThatThrownBy(() -> read("name: " + name + "\n" + DATASETS, Map.of()))
        .hasMessageContaining("line 1, name: Cannot use the name '" + name + "'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres: mysql://u:hunter2@h/d", "postgres: {password: hunter2}",
            "postgres: \"postgresql://u:hunter2@h",
        "kafka: {properties: {p: *hunter2}}", "kafka: {properties: {p: !hunter2 }}",
            "kafka: {partitions: '${SECRET}'}",
        "time_zone: ${SECRET}"
      })
  void keepsSecretsOutOfMessages(String line) {
    assertThatThrownBy(() -> read("name: p\n" + DATASETS + line, Map.of("SECRET", "hunter2")))
        .isInstanceOf(ConfigurationException.class)
        .hasNoCause()
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void takesTypesAndNullsInsideBracesAsTheyAreMeant() throws IOException {
    Dataset dataset =
        dataset(
            "mode: append, columns: {a: numeric(9,2), b: {type: numeric(5, 2), rename: {x: null}}, c: numeric(4,2)}");

    assertThat(dataset.columns())
        .map(column -> column.type().toString())
        .containsExactly("numeric(9,2)", "numeric(5,2)", "numeric(4,2)");
    assertThat(dataset.columns().get(1).cleaning().rename()).isEqualTo(Map.of("x", ""));
  }

  @Test
  void pointsOutANoBreakSpace() {
    assertThatThrownBy(() -> read("name:\u00a0p\n" + DATASETS, Map.of()))
        .hasMessageContaining("line 1: Cannot read the YAML: the line has a no-break space");
  }

  @Test
  void readsMartsByNameAndPassesOverOtherFiles() throws IOException {
    Path marts = Files.createDirectory(folder.resolve("marts"));
    for (String name : List.of("b.sql", "a.sql", ".#a.sql", "notes.md")) {
      Files.writeString(marts.resolve(name), "\uFEFFSELECT 1");
    }

    assertThat(read("name: p\n" + DATASETS, Map.of()).marts())
        .containsExactly(new MartQuery("a", "SELECT 1"), new MartQuery("b", "SELECT 1"));
  }

  @ParameterizedTest
  @CsvSource({
    "d.sql, already named",
    "d_history.sql, kept for the dataset 'd'",
    "My Mart.sql, lower-case"
  })
  void refusesAMartWhoseNameIsTakenOrUnfit(String file, String reason) throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("marts")).resolve(file), "SELECT 1");

    assertThatThrownBy(() -> read("name: p\n" + DATASETS, Map.of()))
        .hasMessageContainingAll(file, reason);
  }

  private Dataset dataset(String settings) throws IOException {
    return read("name: p\ndatasets:\n  d: {" + settings + "}\n", Map.of()).dataset("d");
  }

  private Project read(String yaml, Map<String, String> environment) throws IOException {
    Files.writeString(folder.resolve("sluice.yaml"), yaml);
    return ProjectFolder.read(folder, environment);
  }
}
