package dev.sluice.schemas.row;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.row.time.CommonSpellings;
import dev.sluice.schemas.row.time.Moment;
import dev.sluice.schemas.row.time.TimeText;

/** Moments as canonical {@code timestamptz} text. */
public final class Timestamps {
  private static final ThreadLocal<CommonSpellings> READER =
      ThreadLocal.withInitial(CommonSpellings::new);

  private Timestamps() {}

  /**
   * Writes a moment. {@link Micros#ALWAYS} is {@code -infinity}, and {@link Micros#NEVER} is {@code
   * infinity}.
   */
  public static void appendUtc(long micros, ByteWriter out) {
    TimeText.timestamp(micros, true, out);
  }

  /** Reads what {@link #appendUtc} writes, up to the year 99999. Text with no offset is in UTC. */
  public static long parseUtc(byte[] bytes, int from, int to) {
    long infinity = TimeText.infinity(bytes, from, to);
    if (infinity != 0) {
      return infinity;
    }
    Moment moment = READER.get().read(bytes, from, to);
    return moment.localMicros() - (moment.hasOffset() ? moment.offsetMicros() : 0);
  }
}
