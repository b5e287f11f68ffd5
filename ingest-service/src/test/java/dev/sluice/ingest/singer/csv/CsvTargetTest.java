package dev.sluice.ingest.singer.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.ingest.SharedData;
import dev.sluice.ingest.singer.protocol.Config;
import dev.sluice.ingest.singer.protocol.MessageReader;
import dev.sluice.ingest.singer.protocol.SingerJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvTargetTest {
  private static final String STARTED = "-20270104T212642.csv";

  @TempDir Path folder;

  @Test
  void writesTheSameBytesAsTheOriginalForNorthwind() throws IOException {
    Path captured = SharedData.path("northwind/captured");

    Optional<String> state =
        write(SingerJson.object(), Files.readString(captured.resolve("full_table.singer")));

    assertThat(state).get().asString().endsWith("\"currently_syncing\": null}");
    assertThat(names(folder)).hasSize(12).isEqualTo(names(captured.resolve("csv")));
    for (String name : names(folder)) {
      assertThat(folder.resolve(name))
          .hasSameBinaryContentAs(captured.resolve("csv").resolve(name));
    }
  }

  @Test
  void putsEachValueUnderItsOwnHeaderEvenWhenColumnsAppearLater() throws IOException {
    Optional<String> state =
        write(
            SingerJson.object(),
            """
            {"type": "SCHEMA", "stream": "../s", "schema": {"properties": {"a": {"type": "string"}, "b": {"type": "number"}, "o": {"properties": {"x": {"type": "boolean"}}}}}}
            {"type": "RECORD", "stream": "../s", "record": {"b": 1.10, "o": null}}
            {"type": "STATE", "value": {"n": 1}}
            {"type": "RECORD", "stream": "../s", "record": {"o": {"x": true}, "a": "two\\nlines", "b": 2}}
            {"type": "RECORD", "stream": "../s", "record": {"o__x": "other", "list": ["it's", null, {"k": false}]}}
            """);

    assertThat(state).contains("{\"n\": 1}");
    assertThat(names(folder)).containsExactly(".._s" + STARTED);
    assertThat(Files.readString(folder.resolve(".._s" + STARTED)))
        .isEqualTo(
            "b,a,o__x,o__x__1,list\r\n1.10,,,,\r\n2,\"two\nlines\",True,,\r\n,,,other,\"[\"\"it's\"\", None, {'k': False}]\"\r\n");
  }

  @Test
  void followsTheConfigAndOverwritesNothing() throws IOException {
    String input =
        """
        {"type": "SCHEMA", "stream": "s", "schema": {"properties": {"a": {}}}}
        {"type": "RECORD", "stream": "s", "record": {"a": "=1;2"}}
        {"type": "RECORD", "stream": "s", "record": {"a": null}}
        {"type": "RECORD", "stream": "s", "record": {"a": -1}}
        """;

    assertThat(write(SingerJson.object(), input)).isEmpty();
    write(
        SingerJson.object()
            .put("delimiter", ";")
            .put("quotechar", "|")
            .put("escape_formulas", true),
        input);

    assertThat(Files.readString(folder.resolve("s" + STARTED)))
        .isEqualTo("a\r\n=1;2\r\n\"\"\r\n-1\r\n");
    assertThat(Files.readString(folder.resolve("s__1" + STARTED)))
        .isEqualTo("a\r\n|'=1;2|\r\n||\r\n-1\r\n");
  }

  private Optional<String> write(ObjectNode config, String input) {
    try (MessageReader messages =
        new MessageReader("stdin", new ByteArrayInputStream(input.getBytes(UTF_8)), note -> {})) {
      return new CsvTarget(
              new Config("c.json", config.put("destination_path", folder.toString())),
              LocalDateTime.parse("2027-01-04T21:26:42"))
          .write(messages);
    }
  }

  private static List<String> names(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }
}
