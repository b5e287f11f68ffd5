package dev.sluice.schemas.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class EnvelopeTest {
  private static final UUID BATCH = new UUID(1, 2);

  @Test
  void aRecordIsAVersionAHeaderAndRowBytes() {
    String pinned =
        "\1J{\"@type\":\"Chunk\",\"batch\":\"00000000-0000-0001-0000-000000000002\",\"index\":3}rows";

    assertThat(Envelope.seal(new BatchRecord.Chunk(BATCH, 3), "rows".getBytes(UTF_8)))
        .asString(UTF_8)
        .isEqualTo(pinned);
    Envelope<BatchRecord> opened = Envelope.open(pinned.getBytes(UTF_8), BatchRecord.class);
    assertThat(opened.header()).isEqualTo(new BatchRecord.Chunk(BATCH, 3));
    assertThat(opened.body()).asString(UTF_8).isEqualTo("rows");
  }

  @Test
  void refusesARecordOfALaterFormat() {
    byte[] record = Envelope.seal(new BatchRecord.Abort(BATCH));
    record[0] = 2;

    assertThatThrownBy(() -> Envelope.open(record, BatchRecord.class))
        .isInstanceOf(ConfigurationException.class)
        .hasMessage(
            "Cannot read a record in Kafka: a newer release of Sluice wrote it (format 2; this one reads up to 1)");
  }
}
