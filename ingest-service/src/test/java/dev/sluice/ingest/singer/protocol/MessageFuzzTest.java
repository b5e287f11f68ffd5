package dev.sluice.ingest.singer.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.ingest.Damage;
import dev.sluice.schemas.error.RefusedException;
import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class MessageFuzzTest {
  private static final ObjectMapper JACKSON = new ObjectMapper();
  private static final String STREAM =
      """
      {"type": "SCHEMA", "stream": "s", "key_properties": ["a"], "schema": {"properties": {"a": {"type": ["null", "number"], "multipleOf": 0.01, "maximum": 99}, "b": {"anyOf": [{"$ref": "#/properties/a"}, {"type": "array", "items": {"type": "string", "format": "date"}}]}}}}
      {"type": "RECORD", "stream": "s", "version": 12, "time_extracted": "2024-01-01T00:00:00Z", "record": {"a": 1.5, "b": ["é\\"", {"c": null}], "d": "x\\n"}}
      {"type": "ACTIVATE_VERSION", "stream": "s", "version": 12}
      {"type": "STATE", "value": {"at": 1}}
      """;

  @Test
  void aStreamIsRefusedWithItsLineOrHasTheRecordsThatJacksonFinds() {
    Damage.fuzz(
        4000,
        List.of(STREAM),
        text -> {
          try (MessageReader reader =
              new MessageReader(
                  "stdin", new ByteArrayInputStream(text.getBytes(UTF_8)), note -> {})) {
            for (Optional<Message> next = reader.next(); next.isPresent(); next = reader.next()) {
              if (next.get() instanceof Message.Row row) {
                JsonNode record =
                    JACKSON.readTree(text.split("\n", -1)[(int) reader.line() - 1]).path("record");
                Map<String, JsonNode> read = new HashMap<>();
                for (int i = 0; i < row.members().size(); i++) {
                  read.put(row.members().name(i), JACKSON.readTree(row.members().json(i)));
                }
                assertThat(read.entrySet()).isEqualTo(record.properties());
              }
            }
            return true;
          } catch (RefusedException e) {
            assertThat(e).hasMessageContaining("line ");
            return false;
          }
        });
  }
}
