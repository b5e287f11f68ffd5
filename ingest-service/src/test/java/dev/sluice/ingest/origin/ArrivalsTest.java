package dev.sluice.ingest.origin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ArrivalsTest {
  private static final Duration REST = Duration.ofMinutes(1);

  private Instant now = Instant.now();
  private final Arrivals arrivals = new Arrivals(() -> now);

  @TempDir Path folder;

  @Test
  void takesAFileOnlyOnceItHasRestedAndOnlyIfItStaysAsItWas() throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "a\n");

    assertThat(lookAfter(Duration.ZERO, file)).isEmpty();
    Files.writeString(file, "1\n", StandardOpenOption.APPEND);
    assertThat(lookAfter(Duration.ofHours(1), file)).isEmpty();
    assertThat(lookAfter(REST.minusSeconds(1), file)).isEmpty();
    Origin arrived = lookAfter(Duration.ofSeconds(1), file).orElseThrow();
    assertThat(TestOrigins.fetch(arrived)).isEqualTo("a\n1\n");
    Files.writeString(file, "2\n", StandardOpenOption.APPEND);
    assertThatThrownBy(() -> TestOrigins.fetch(arrived))
        .hasMessageContaining("changed while it was read");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void waitsForAWriterHoweverLongItPauses() throws IOException {
    Path file = folder.resolve("a.csv");
    try (OutputStream writer = Files.newOutputStream(file)) {
      writer.write('a');
      assertThat(lookAfter(Duration.ofHours(1), file)).isEmpty();
    }
    try (InputStream reader = Files.newInputStream(file)) {
      assertThat(reader.read()).isEqualTo('a');
      assertThat(lookAfter(Duration.ZERO, file)).isPresent();
    }
  }

  private Optional<Origin> lookAfter(Duration span, Path file) {
    now = now.plus(span);
    Optional<Origin> arrived = arrivals.arrived(Origins.file(file), REST);
    arrivals.endRound();
    return arrived;
  }
}
