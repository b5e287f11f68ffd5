package dev.sluice.schemas.project;

import java.time.Instant;

/** Moments as microseconds since 1970 in UTC, the resolution of Postgres. */
public final class Micros {
  /** Since always: Postgres's {@code -infinity}. */
  public static final long ALWAYS = Long.MIN_VALUE;

  /** No moment: the end of a version that still holds, or the time of a row that has none. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final long PER_SECOND = 1_000_000;

  private Micros() {}

  public static long of(Instant instant) {
    return instant.getEpochSecond() * PER_SECOND + instant.getNano() / 1000;
  }

  public static Instant toInstant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, PER_SECOND), Math.floorMod(micros, PER_SECOND) * 1000);
  }
}
