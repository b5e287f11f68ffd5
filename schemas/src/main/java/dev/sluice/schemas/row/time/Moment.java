package dev.sluice.schemas.row.time;

import java.time.DateTimeException;
import java.time.Month;
import java.time.Year;

/**
 * The parts of a date, a time of day or both, as they were written. It is refilled for each cell.
 */
public final class Moment {
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  static final int NONE = Integer.MIN_VALUE;
  static final int DAYS_PER_400_YEARS = 146_097;
  static final int DAYS_FROM_MARCH_OF_YEAR_0_TO_1970 = 719_468;

  private static final int MAX_OFFSET_SECONDS = 16 * 3600 - 1;
  private static final int FIRST_YEAR = -4712;

  /** Counts 1 BC as 0. */
  int year;

  int month;
  int day;
  int hour;
  int minute;
  int second;
  int micros;
  int offsetSeconds;

  /** From 0 for Monday. */
  int weekday;

  void clear() {
    year = NONE;
    month = 1;
    day = 1;
    hour = 0;
    minute = 0;
    second = 0;
    micros = 0;
    offsetSeconds = NONE;
    weekday = NONE;
  }

  public boolean hasDate() {
    return year != NONE;
  }

  public boolean hasOffset() {
    return offsetSeconds != NONE;
  }

  public long offsetMicros() {
    return offsetSeconds * MICROS_PER_SECOND;
  }

  /** Returns the days since 1970, or throws {@link DateTimeException} if there is no such day. */
  public long epochDay() {
    if (year == NONE) {
      throw new DateTimeException("it has no date");
    }
    if (year < FIRST_YEAR || !isDate(year, month, day)) {
      throw new DateTimeException("the calendar has no such day");
    }
    // With years that start in March, the leap day comes last.
    int marchYear = month > 2 ? year : year - 1;
    int yearOfEra = Math.floorMod(marchYear, 400);
    int dayOfYear = (153 * (month > 2 ? month - 3 : month + 9) + 2) / 5 + day - 1;
    int dayOfEra = yearOfEra * 365 + yearOfEra / 4 - yearOfEra / 100 + dayOfYear;
    long epochDay =
        (long) Math.floorDiv(marchYear, 400) * DAYS_PER_400_YEARS
            + dayOfEra
            - DAYS_FROM_MARCH_OF_YEAR_0_TO_1970;
    if (weekday != NONE && weekday != Math.floorMod(epochDay + 3, 7)) {
      throw new DateTimeException("that date falls on another day of the week");
    }
    return epochDay;
  }

  /**
   * Returns the time of day, up to 24:00, or throws {@link DateTimeException} if there is none
   * such.
   */
  public long microsOfDay() {
    long time = ((hour * 60L + minute) * 60 + second) * MICROS_PER_SECOND + micros;
    if (minute > 59 || second > 59 || time > MICROS_PER_DAY) {
      throw new DateTimeException("the clock has no such time");
    }
    return time;
  }

  /** Returns the microseconds since 1970 on the writer's own clock. */
  public long localMicros() {
    return epochDay() * MICROS_PER_DAY + microsOfDay();
  }

  static boolean isDate(int year, int month, int day) {
    return month >= 1
        && month <= 12
        && day >= 1
        && day <= Month.of(month).length(Year.isLeap(year));
  }

  void yearOfEra(int yearOfEra, boolean beforeChrist) {
    if (yearOfEra == 0) {
      throw new DateTimeException("the calendar has no year 0");
    }
    year = beforeChrist ? 1 - yearOfEra : yearOfEra;
  }

  void halfOfDay(boolean afternoon) {
    if (hour < 1 || hour > 12) {
      throw new DateTimeException("with AM or PM, hours run from 1 to 12");
    }
    hour = hour % 12 + (afternoon ? 12 : 0);
  }

  void offset(boolean west, int hours, int minutes, int seconds) {
    int total = (hours * 60 + minutes) * 60 + seconds;
    if (minutes > 59 || seconds > 59 || total > MAX_OFFSET_SECONDS) {
      throw new DateTimeException("no time zone has that offset");
    }
    offsetSeconds = west ? -total : total;
  }
}
