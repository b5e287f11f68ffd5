package dev.sluice.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SieveTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          f.csv | columns: {a: text} | a,Birth Day/1,SECRET/2,SECRET,more
          f.csv | columns: {birth_day: date, a: text}, read: {header: false} | SECRET;1/SECRET
          f.log | columns: {a: text}, read: {pattern: '(?<a>.) (?<birth_day>.*)'} | 1 SECRET/SECRET
          f.jsonl | columns: {a: text} | {"a":"1","birthDay":"SECRET","kids":[{"age":"SECRET"}]}/{"birth_day":"SECRET"
          f.geojson | columns: {a: text} | [{"type":"Feature","geometry":null,"properties":{"a":"1","birth_day":"SECRET"}},"SECRET"]
          """)
  void letsNoExcludedValueIntoAChunk(String name, String settings, String content)
      throws IOException {
    Dataset dataset = Reading.dataset("mode: append, exclude: [birth_day, kids.age], " + settings);
    byte[] bytes = content.replace('/', '\n').getBytes(UTF_8);
    RawRowWriter chunk = new RawRowWriter();
    try (Unpacked file = Unpacked.of(new ByteArrayInputStream(bytes), name, dataset.read());
        RowSource rows = Formats.open(file, dataset, dataset.read())) {
      assertThat(List.of(rows.next(chunk), rows.next(chunk), rows.next(chunk)))
          .containsExactly(true, true, false);
    }
    Reading reading = Reading.of(dataset, name, new ByteArrayInputStream(bytes));

    assertThat(new String(chunk.drain(), UTF_8)).doesNotContain("SECRET");
    assertThat(reading.rows()).containsExactly(List.of("1"));
    assertThat(
            Reading.of(Formats.reopen(reading.layout(), reading.rejects(), dataset, dataset.read()))
                .rejects())
        .hasSize(1)
        .isEqualTo(reading.rejects());
  }

  @Test
  void pointsOutAnExclusionThatMatchesNothing() throws IOException {
    assertThat(
            Reading.of("mode: append, exclude: brith, columns: {a: text}", "f.csv", "a\n1").notes())
        .containsExactly("No field matches these names under 'exclude': 'brith'.");
  }

  @Test
  void selectsByColumnsAndByOtherFields() throws IOException {
    String settings = "mode: append, columns: {a: text}, read: {select: {a: [1, 2], region: N}}";

    assertThat(Reading.of(settings, "f.csv", "Region,a\n N ,1\nS,2\nN,3").rows())
        .containsExactly(List.of("1"));
    assertThat(Reading.of(settings, "f.jsonl", "{\"a\":1}\n{\"a\":2,\"region\":\"N\"}").rows())
        .containsExactly(List.of("json:2"));
    assertThatThrownBy(() -> Reading.of(settings, "f.csv", "a\n1"))
        .hasMessageContaining("no field for 'region'");
  }

  @Test
  void callsADeliveryPartialOnlyIfRowsAreLeft() throws IOException {
    String settings = "mode: append, columns: {a: text}, read: {max_rows: 2}";

    assertThat(Reading.of(settings, "f.csv", "a\n1\n2\n").notes()).isEmpty();
    Reading partial = Reading.of(settings, "f.csv", "a\n1\n2\n3\n");
    assertThat(partial.rows()).hasSize(2);
    assertThat(partial.notes()).singleElement().asString().contains("partial");
  }

  @Test
  void takesTheNamesOfFieldsFromTheSettings() throws IOException {
    String settings =
        "mode: append, columns: {a: text, b: text}, read: {fields: [b, other, a], header: %s}";

    assertThat(Reading.of(settings.formatted(false), "f.csv", "1;2;3").rows())
        .containsExactly(List.of("3", "1"));
    assertThat(Reading.of(settings.formatted(true), "f.csv", "\nx;y;z\n1;2;3").rows())
        .containsExactly(List.of("3", "1"));
  }
}
