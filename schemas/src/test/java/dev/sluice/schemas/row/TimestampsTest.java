package dev.sluice.schemas.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.Micros;
import java.time.Instant;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TimestampsTest {
  @Test
  void writesAsPostgresDoes() {
    assertThat(text(0)).isEqualTo("1970-01-01 00:00:00+00");
    assertThat(text(-1)).isEqualTo("1969-12-31 23:59:59.999999+00");
    assertThat(text(1_709_210_096_050_000L)).isEqualTo("2024-02-29 12:34:56.05+00");
    assertThat(text(Micros.ALWAYS)).isEqualTo("-infinity");
  }

  @Test
  void readsBackWhatItWrites() {
    long first = Micros.of(Instant.parse("-4000-01-01T00:00:00Z"));
    long last = Micros.of(Instant.parse("+20000-01-01T00:00:00Z"));
    LongStream.concat(
            LongStream.of(Micros.ALWAYS, Micros.NEVER, 0), new Random(1).longs(20_000, first, last))
        .forEach(
            micros -> {
              byte[] row = ("a\t" + text(micros) + "\tb").getBytes(UTF_8);
              assertThat(Timestamps.parseUtc(row, 2, row.length - 2)).isEqualTo(micros);
            });
  }

  private static String text(long micros) {
    ByteWriter out = new ByteWriter();
    Timestamps.appendUtc(micros, out);
    return new String(out.toArray(), UTF_8);
  }
}
