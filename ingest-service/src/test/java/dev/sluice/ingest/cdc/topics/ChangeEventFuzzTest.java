package dev.sluice.ingest.cdc.topics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.ingest.Damage;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ChangeEventFuzzTest {
  private static final String EVENT =
      """
      {"schema": {"fields": [{"field": "after", "fields": [{"field": "n", "name": "Decimal", "parameters": {"scale": "2"}},
        {"field": "a", "type": "array", "items": {"type": "array", "items": {"name": "Date"}}}, {"field": "i", "name": "Interval"}]}]},
       "payload": {"op": "u", "source": {"table": "t", "ts_ms": 1700000000000}, "after": {"n": "AQ==", "a": [[1]], "i": "P1Y2M3DT4H5M6S", "v": {"scale": 1, "value": "AQ=="}}}}""";

  /** Anything else that it threw would stop the source at that record for good. */
  @Test
  void aRecordIsReadOrCalledNoChangeEvent() {
    Damage.fuzz(
        4000,
        List.of(EVENT),
        text -> {
          try {
            ChangeEvent.read(
                    new ConsumerRecord<>(
                        "db.t", 0, 0, "{\"id\": 1}".getBytes(UTF_8), text.getBytes(UTF_8)))
                .ifPresent(event -> assertThat(event.types()).containsKey("id"));
            return true;
          } catch (IllegalArgumentException e) {

            return false;
          }
        });
  }
}
