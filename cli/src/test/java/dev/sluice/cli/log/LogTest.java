package dev.sluice.cli.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.schemas.codec.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.event.Level;

class LogTest {
  private final StringWriter printed = new StringWriter();

  @Test
  void writesEachEventAndNoteAsOneJsonLine() {
    Log log = log(Map.of("SLUICE_LOG_FORMAT", "JSON"));

    log.write(Level.WARN, "kafka", "a \"b\"\nc", new IllegalStateException("why"));
    log.notes().println("sluice: Cannot go on\n  for two reasons");

    List<Log.Line> lines =
        printed.toString().lines().map(line -> Json.read(line, Log.Line.class)).toList();
    assertThat(lines).extracting(Log.Line::level).containsExactly("WARN", "ERROR");
    assertThat(lines)
        .extracting(Log.Line::message)
        .containsExactly("a \"b\"\nc", "sluice: Cannot go on\n  for two reasons");
    assertThat(lines.get(0).exception().orElseThrow())
        .startsWith("java.lang.IllegalStateException: why\n\tat ");
  }

  @Test
  void hidesTheEnvironmentsSecretsInMessagesAndCauses() {
    Log log =
        log(
            Map.of(
                "SLUICE_TOKEN", "made-up-token\n",
                "SLUICE_POSTGRES", "postgresql://app:made@up/url@db/shop",
                "OTHER", "jdbc:postgresql://db/shop?password=made-up-option&user=app",
                "SLUICE_KAFKA_SASL_JAAS_CONFIG",
                    "Module required username=\"app\" password=\"made up jaas\";"));

    log.write(
        Level.WARN,
        "any",
        "made-up-token made@up/url made-up-option app",
        new IllegalStateException("made up jaas"));

    assertThat(printed.toString())
        .startsWith("WARN *** *** *** app\njava.lang.IllegalStateException: ***\n");
  }

  @Test
  void keepsLibrariesOneLevelQuieterAndSilentByDefault() {
    assertThat(shown(Map.of(), "dev.sluice.cli")).containsExactly(Level.ERROR, Level.WARN);
    assertThat(shown(Map.of(), "org.apache")).isEmpty();
    assertThat(shown(Map.of("SLUICE_LOG_LEVEL", "info"), "org.apache"))
        .containsExactly(Level.ERROR, Level.WARN);
    assertThat(shown(Map.of("SLUICE_LOG_LEVEL", "debug"), "org.apache"))
        .containsExactly(Level.ERROR, Level.WARN, Level.INFO);
    assertThatThrownBy(() -> log(Map.of("SLUICE_LOG_LEVEL", "loud")))
        .hasMessage("SLUICE_LOG_LEVEL: Cannot use 'loud': write one of debug, info, warn, error");
  }

  private List<Level> shown(Map<String, String> environment, String logger) {
    return Stream.of(Level.values())
        .filter(level -> log(environment).shows(level, logger))
        .toList();
  }

  private Log log(Map<String, String> environment) {
    return new Log(new PrintWriter(printed, true), environment, false);
  }
}
