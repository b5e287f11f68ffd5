package dev.sluice.schemas.row.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;

/** Reads every spelling that has just one meaning, without allocating. */
public final class CommonSpellings implements MomentReader {
  private final Cursor in = new Cursor();
  private final Moment moment = new Moment();

  @Override
  public Moment read(byte[] bytes, int from, int to) {
    moment.clear();
    in.reset(bytes, from, to);
    if (dateAndTime()) {
      return moment;
    }
    moment.clear();
    in.reset(bytes, from, to);
    if (time() && zone() && in.atEnd()) {
      return moment;
    }
    if (new String(bytes, from, to - from, UTF_8).matches("\\d{5}([.,]\\d+)?")) {
      throw new DateTimeException(
          "it looks like a spreadsheet's count of days; format the cells as dates there, or else set the column's 'format'");
    }
    throw new DateTimeException(
        "Sluice does not know this spelling; describe it with the column's 'format'");
  }

  private boolean dateAndTime() {
    if (!date()) {
      return false;
    }
    if (!in.atEnd() && !era()) {
      if (!in.take('T') && !in.take('t') && !in.take(':')) {
        in.take(',');
        in.skipSpaces();
        in.take("at ");
      }
      if (!time() || !zone()) {
        return false;
      }
    }
    return in.atEnd();
  }

  private boolean date() {
    int compact = in.number(8, 8);
    if (compact >= 0) {
      return date(compact / 10_000, compact / 100 % 100, compact % 100);
    }
    int year = in.number(4, 5);
    if (year >= 0) {
      return afterYear(year);
    }
    int weekday = in.name(Cursor.WEEKDAYS);
    if (weekday >= 0) {
      moment.weekday = weekday;
      gap();
    }
    int first = in.number(1, 2);
    return first >= 0 ? afterNumber(first) : fromMonthName();
  }

  /** 2024-01-05, 2024/1/5, 2024-Jan-05 */
  private boolean afterYear(int year) {
    char separator = separator();
    int month = in.number(1, 2);
    if (month < 0) {
      month = monthName();
    }
    return separator != 0 && in.take(separator) && date(year, month, in.number(1, 2));
  }

  /** 5 Jan 2024, 01/Jul/1995, 31.12.2024, 12/31/2024 */
  private boolean afterNumber(int first) {
    in.ordinalSuffix();
    char separator = separator();
    in.skipSpaces();
    int second = in.number(1, 2);
    if (second < 0) {
      int month = monthName();
      gap();
      return date(in.number(4, 4), month, first);
    }
    if (separator == 0 || !in.take(separator)) {
      return false;
    }
    in.skipSpaces();
    int year = in.number(4, 4);
    if (year < 0 || separator == '.' || !Moment.isDate(year, first, second)) {
      return date(year, second, first);
    }
    if (first != second && Moment.isDate(year, second, first)) {
      throw new DateTimeException(
          "the day or the month may come first; set the column's 'format' to DD%1$sMM%1$sYYYY or MM%1$sDD%1$sYYYY, followed by the time if there is one"
              .formatted(separator));
    }
    return date(year, first, second);
  }

  /** Jan 5, 2024 */
  private boolean fromMonthName() {
    int month = monthName();
    gap();
    int day = in.number(1, 2);
    in.ordinalSuffix();
    return gap() && date(in.number(4, 4), month, day);
  }

  private boolean date(int year, int month, int day) {
    if ((year | month | day) < 0) {
      return false;
    }
    moment.yearOfEra(year, false);
    moment.month = month;
    moment.day = day;
    return true;
  }

  /** 10:30, 10:30:00.5, 103000, 10:30 PM, 10 PM */
  private boolean time() {
    int compact = in.number(6, 6);
    boolean hasMinute = true;
    boolean hasSecond = true;
    if (compact >= 0) {
      moment.hour = compact / 10_000;
      moment.minute = compact / 100 % 100;
      moment.second = compact % 100;
    } else {
      moment.hour = in.number(1, 2);
      hasMinute = in.take(':');
      moment.minute = hasMinute ? in.number(2, 2) : 0;
      hasSecond = in.take(':');
      moment.second = hasSecond ? in.number(2, 2) : 0;
    }
    if (hasSecond && (in.take('.') || in.take(','))) {
      moment.micros = in.fraction(Integer.MAX_VALUE);
    }
    if ((moment.hour | moment.minute | moment.second | moment.micros) < 0) {
      return false;
    }
    return halfOfDay() || hasMinute;
  }

  private boolean halfOfDay() {
    if (in.atEnd() || era()) {
      return false;
    }
    // Recent versions of Java and of browsers put a narrow no-break space here.
    in.take("\u00e2\u0080\u00af");
    in.skipSpaces();
    boolean afternoon = in.take("pm") || in.take("p.m.");
    if (afternoon || in.take("am") || in.take("a.m.")) {
      moment.halfOfDay(afternoon);
      return true;
    }
    return false;
  }

  private boolean zone() {
    in.skipSpaces();
    return in.atEnd() || (in.offset(moment) && (in.atEnd() || era()));
  }

  private boolean era() {
    if (moment.year > 0 && in.take(" bc")) {
      moment.yearOfEra(moment.year, true);
      return true;
    }
    return false;
  }

  private int monthName() {
    int index = in.name(Cursor.MONTHS);
    return index < 0 ? -1 : index + 1;
  }

  private char separator() {
    return in.take('-') ? '-' : in.take('/') ? '/' : in.take('.') ? '.' : 0;
  }

  private boolean gap() {
    boolean found = in.takeSeparator();
    in.take(',');
    in.skipSpaces();
    return found;
  }
}
