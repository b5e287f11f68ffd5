package dev.sluice.ingest.singer.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.schemas.error.RefusedException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessageReaderTest {
  private static final String SCHEMA =
      "{'type': 'SCHEMA', 'stream': 's', 'schema': {'properties': {}}}\n";

  private final List<String> notes = new ArrayList<>();

  @Test
  void readsFieldsInAnyOrderAndKeepsEveryDigit() {
    assertThat(
            read(
                SCHEMA
                    + """

        {'record': {'n': 12345678901234567890.1234567890, 'é': {'a': [1.50, 'é']}, 'x': NaN}, 'stream': 's', 'type': 'record'}\r
        {'value': {'at': 0.10}, 'type': 'STATE'}"""))
        .containsExactly(
            "s []",
            "{'n': 12345678901234567890.1234567890, 'é': {'a': [1.50, 'é']}, 'x': NaN}",
            "{'at': 0.10}");
  }

  @Test
  void passesOverEmptyStatesAndUnknownTypes() {
    assertThat(
            read(
                "{'type': 'STATE', 'value': { }}\n{'type': 'STATE', 'value': null}\n{'type': 'PING'}\n{'type': 'PING'}"))
        .isEmpty();
    assertThat(notes).containsExactly("Messages of the unknown type 'PING' are ignored");
  }

  @Test
  void readsLinesOfAnyLengthAcrossBuffers() {
    Random random = new Random(7);
    List<String> records =
        IntStream.range(0, 40)
            .mapToObj(i -> "{'a': ['" + "x".repeat(random.nextInt(1 << (i % 20))) + "']}")
            .toList();
    String input =
        records.stream()
            .map(record -> "{'type': 'RECORD', 'stream': 's', 'record': " + record + "}\n")
            .collect(joining());

    assertThat(read(SCHEMA + input).subList(1, 41)).isEqualTo(records);
  }

  @Test
  void namesTheLineThatBreaksTheProtocol() {
    Map.of(
            "INFO starting", "'INFO starting' is not one JSON object",
            "{'type': 'RECORD', 'stream': 's', 'record': {'a'", "cut short",
            "{'type': 'STATE'} {}", "is not one JSON object",
            "{'type': 'RECORD', 'stream': 't', 'record': {}}", "stream 't' comes before its SCHEMA",
            "{'type': 'RECORD', 'stream': 's', 'record': [1]}", "lacks an object under 'record'",
            "{'type': 'ACTIVATE_VERSION', 'stream': 's', 'version': 1.5}",
                "the version '1.5' is not a whole number",
            "{'type': 'BATCH', 'stream': 's', 'encoding': {'format': 'parquet'}, 'manifest': []}",
                "to the format jsonl",
            "{'stream': 's'}", "lacks a 'type'")
        .forEach(
            (line, reason) ->
                assertThatThrownBy(() -> read(SCHEMA + line))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageStartingWith("Cannot load stdin, line 2: ")
                    .hasMessageContaining(reason));
  }

  @Test
  void readsTheFilesOfABatch(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("a b.jsonl.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write("{\"id\": 1}\n{\"id\": 2}\n".getBytes(UTF_8));
    }
    String batch =
        "{'type': 'BATCH', 'stream': 's', 'encoding': {'format': 'jsonl', 'compression': 'gzip'}, 'manifest': ['%s', 'file://%s']}\n"
            .formatted(file.toUri(), file);

    assertThat(read(SCHEMA + batch + "{'type': 'STATE', 'value': 1}"))
        .containsExactly("s []", "{'id': 1}", "{'id': 2}", "{'id': 1}", "{'id': 2}", "1");
  }

  @Test
  void endsOnReferencesThatMultiplyOrRecur() {
    String fields =
        IntStream.range(0, 9)
            .mapToObj(i -> "'f" + i + "': {'$ref': '#/d/NEXT'}")
            .collect(joining(","));
    String levels =
        IntStream.range(0, 30)
            .mapToObj(
                i ->
                    "'l"
                        + i
                        + "': {'properties': {"
                        + fields.replace("NEXT", "l" + (i + 1) % 30)
                        + "}}")
            .collect(joining(","));

    Shape shape =
        Shape.of(SingerJson.tree(("{'$ref': '#/d/l0', 'd': {" + levels + "}}").replace('\'', '"')));

    assertThat(shape.properties()).hasSize(9);
  }

  private List<String> read(String input) {
    List<String> seen = new ArrayList<>();
    try (MessageReader reader =
        new MessageReader(
            "stdin",
            new ByteArrayInputStream(input.replace('\'', '"').getBytes(UTF_8)),
            notes::add)) {
      for (Optional<Message> next = reader.next(); next.isPresent(); next = reader.next()) {
        if (next.get() instanceof Message.Row row) {
          Members members = row.members();
          seen.add(
              IntStream.range(0, members.size())
                  .mapToObj(i -> "'" + members.name(i) + "': " + members.json(i))
                  .collect(joining(", ", "{", "}")));
        } else if (next.get() instanceof Message.Schema schema) {
          seen.add(schema.stream() + " " + schema.key());
        } else if (next.get() instanceof Message.State state) {
          seen.add(state.json());
        }
      }
    }
    return seen.stream().map(text -> text.replace('"', '\'')).toList();
  }
}
