package dev.sluice.ingest.singer.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.ingest.singer.protocol.Message;
import dev.sluice.schemas.row.Timestamps;
import dev.sluice.schemas.row.time.CommonSpellings;
import dev.sluice.schemas.row.time.Moment;
import java.time.DateTimeException;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Dates rows, and gives them their bookkeeping values. */
public final class Stamps {
  private final Flavor flavor;
  private final String startMillis = Long.toString(System.currentTimeMillis());
  private final CommonSpellings spellings = new CommonSpellings();
  private long nowMillis;
  private String now = "";
  private String nowAsSequence = "";
  private long arrival;
  private String extractedAsGiven = "";
  private @Nullable String extracted;
  private long extractedMicros;
  private OptionalLong version = OptionalLong.empty();
  private @Nullable String versionText;
  private OptionalLong sequence = OptionalLong.empty();

  public Stamps(Flavor flavor) {
    this.flavor = flavor;
  }

  /** Moves on to a row, and returns from when it holds: its extraction, or else its arrival. */
  public long date(Message.Row row, OptionalLong rowVersion) {
    sequence = row.sequence();
    if (!rowVersion.equals(version)) {
      version = rowVersion;
      versionText = version.isPresent() ? Long.toString(version.getAsLong()) : null;
    }
    if (!row.timeExtracted().orElse("").equals(extractedAsGiven)) {
      readExtracted(row.timeExtracted().orElse(""));
    }
    long arrived = now();
    return extracted == null ? arrived : Math.min(extractedMicros, arrived);
  }

  /** Returns the time, which is later at each call, so that no change of a key hides another. */
  public long now() {
    long millis = System.currentTimeMillis();
    if (millis != nowMillis) {
      nowMillis = millis;
      now = Timestamps.utc(millis * 1000);
      nowAsSequence = Long.toString(flavor == Flavor.DATAMILL ? millis / 1000 : millis);
    }
    arrival = Math.max(arrival + 1, millis * 1000);
    return arrival;
  }

  @Nullable String value(Stamp stamp) {
    return switch (stamp) {
      case EXTRACTED_AT -> extracted;
      case RECEIVED_AT -> flavor == Flavor.DATAMILL && extracted != null ? extracted : now;
      case BATCHED_AT -> now;
      case DELETED_AT -> null;
      case SEQUENCE -> sequence.isPresent() ? Long.toString(sequence.getAsLong()) : nowAsSequence;
      case TABLE_VERSION -> versionText;
      case SYNC_STARTED_AT -> startMillis;
      case PRIMARY_KEY -> UUID.randomUUID().toString();
    };
  }

  private void readExtracted(String text) {
    extractedAsGiven = text;
    byte[] bytes = CellWriter.toMicroseconds(text).getBytes(UTF_8);
    try {
      Moment moment = spellings.read(bytes, 0, bytes.length);
      extractedMicros = moment.localMicros() - (moment.hasOffset() ? moment.offsetMicros() : 0);
      extracted = Timestamps.utc(extractedMicros);
    } catch (DateTimeException e) {
      extracted = null;
    }
  }
}
