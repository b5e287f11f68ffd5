package dev.sluice.schemas.row.time;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.Micros;
import java.time.LocalDate;
import java.util.Locale;

/** Writes dates and times as Postgres prints them with {@code DateStyle=ISO}. */
public final class TimeText {
  private static final long FIRST_DAY_AD = LocalDate.of(1, 1, 1).toEpochDay();
  private static final byte[] INFINITY = "infinity".getBytes(US_ASCII);
  private static final byte[] MINUS_INFINITY = "-infinity".getBytes(US_ASCII);

  private TimeText() {}

  /**
   * Returns {@link Micros#NEVER} or {@link Micros#ALWAYS} if the text names an infinity, or else 0.
   */
  public static long infinity(byte[] bytes, int from, int to) {
    if (from == to || (bytes[to - 1] | ' ') != 'y') {
      return 0;
    }
    return switch (new String(bytes, from, to - from, UTF_8).toLowerCase(Locale.ROOT)) {
      case "infinity", "+infinity" -> Micros.NEVER;
      case "-infinity" -> Micros.ALWAYS;
      default -> 0;
    };
  }

  public static void date(long epochDay, ByteWriter out) {
    day(epochDay, out);
    era(epochDay, out);
  }

  /** Writes a {@code timestamp}, or with {@code utc} a {@code timestamptz}. */
  public static void timestamp(long micros, boolean utc, ByteWriter out) {
    if (micros == Micros.ALWAYS || micros == Micros.NEVER) {
      out.put(micros == Micros.NEVER ? INFINITY : MINUS_INFINITY);
      return;
    }
    long epochDay = Math.floorDiv(micros, Moment.MICROS_PER_DAY);
    day(epochDay, out);
    time(micros - epochDay * Moment.MICROS_PER_DAY, out.put(' '));
    if (utc) {
      twoDigits(0, out.put('+'));
    }
    era(epochDay, out);
  }

  public static void time(long microsOfDay, ByteWriter out) {
    int seconds = (int) (microsOfDay / Moment.MICROS_PER_SECOND);
    twoDigits(seconds / 3600, out);
    twoDigits(seconds / 60 % 60, out.put(':'));
    twoDigits(seconds % 60, out.put(':'));
    int rest = (int) (microsOfDay % Moment.MICROS_PER_SECOND);
    if (rest != 0) {
      out.put('.');
      for (; rest != 0; rest = rest % 100_000 * 10) {
        out.put('0' + rest / 100_000);
      }
    }
  }

  /** The inverse of {@link Moment#epochDay}. */
  private static void day(long epochDay, ByteWriter out) {
    int days = (int) epochDay + Moment.DAYS_FROM_MARCH_OF_YEAR_0_TO_1970;
    int dayOfEra = Math.floorMod(days, Moment.DAYS_PER_400_YEARS);
    int yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
    int dayOfYear = dayOfEra - (yearOfEra * 365 + yearOfEra / 4 - yearOfEra / 100);
    int monthFromMarch = (5 * dayOfYear + 2) / 153;
    int month = monthFromMarch < 10 ? monthFromMarch + 3 : monthFromMarch - 9;
    int year =
        Math.floorDiv(days, Moment.DAYS_PER_400_YEARS) * 400 + yearOfEra + (month <= 2 ? 1 : 0);
    int shown = year > 0 ? year : 1 - year;
    if (shown > 9999) {
      out.put(Integer.toString(shown / 10_000));
    }
    twoDigits(shown / 100 % 100, out);
    twoDigits(shown % 100, out);
    twoDigits(month, out.put('-'));
    twoDigits(dayOfYear - (153 * monthFromMarch + 2) / 5 + 1, out.put('-'));
  }

  private static void era(long epochDay, ByteWriter out) {
    if (epochDay < FIRST_DAY_AD) {
      out.put(" BC");
    }
  }

  private static void twoDigits(int value, ByteWriter out) {
    out.put('0' + value / 10).put('0' + value % 10);
  }
}
