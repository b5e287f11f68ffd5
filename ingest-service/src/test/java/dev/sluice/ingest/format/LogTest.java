package dev.sluice.ingest.format;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import dev.sluice.schemas.row.Reject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.ValueSource;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class LogTest {
  private static final String START = "192.0.2.1 - - [01/Mar/2024:10:00:00 +0100] ";

  @Test
  void readsTheCombinedFormatWithQuotesAndDashes() throws IOException {
    Reading reading =
        Reading.of(
            "mode: append, columns: {user: text, request: text, bytes: text, referer: text, agent: text}, read: {pattern: combined}",
            "access.1",
            START + "\"GET /a\"b HTTP/1.0\" 404 - \"-\" \"x \\\"y\\\" z\"\n"
                + START + "\"GET /\" 200 5\n"
                + START + "\"GET /\" 200 5 \"-\" \"x\" \"more\"\n");

    assertThat(reading.rows())
        .containsExactly(List.of(Reading.NULL, "GET /a\"b HTTP/1.0", Reading.NULL, Reading.NULL, "x \\\"y\\\" z"));
    assertThat(reading.rejects()).extracting(Reject::line).containsExactly(2L, 3L);
  }

  @Test
  void readsNamedGroupsInBothSpellings() throws IOException {
    Reading reading =
        Reading.of(
            "mode: append, columns: {text: text, level: text}, read: {pattern: '(?<level>[A-Z]+)(: (?P<text>.*))?'}",
            "app.log",
            "WARN: -\n\nINFO\nnoise\n");

    assertThat(reading.rows()).containsExactly(List.of("-", "WARN"), List.of(Reading.NULL, "INFO"));
    assertThat(reading.rejects()).extracting(Reject::raw).containsExactly("noise");
  }

  @Test
  void refusesAColumnThatThePatternLacks() {
    assertThatThrownBy(() -> Reading.of("mode: append, columns: {host: text, agent: text}, read: {pattern: common}", "a.log", ""))
        .hasMessageContaining("read.pattern has no field for 'agent'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.log", "a.log.1", "a.log.2.gz", "a.log-20240301.gz", "a.log.2024-03-01"})
  void asksForThePatternOfARotatedLog(String name) {
    assertThatThrownBy(() -> Reading.of("mode: append, columns: {a: text}", name, "")).hasMessageContaining("set read.pattern");
  }
}
