package dev.sluice.schemas.project;

import dev.sluice.schemas.error.ConfigurationException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.time.temporal.WeekFields;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the spellings of a period. */
public final class Periods {
  /** A regular expression for all that is spelled like a period, whether or not there is one. */
  static final String SHAPE =
      "(?i:initial|(?<year>\\d{4})(?:-(?:J1?|(?<unit>[HQMWD])(?<number>\\d{1,3})"
          + "|(?<month>\\d{1,2})(?:-(?<day>\\d{1,2})"
          + "(?:[T ](?<time>\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,6})?)?)"
          + "(?: ?(?<offset>Z|[+-]\\d\\d(?::?\\d\\d)?))?)?)?))?)";

  private static final Pattern SPELLING = Pattern.compile(SHAPE);

  /** DiDo's initial load and its other periods. They are too easily mistaken in a file's name. */
  private static final Pattern UNDATED =
      Pattern.compile("(?i)(?<year>(?!0000)\\d{4})-(?:I1?|A(?<number>\\d{0,4}))");

  /** What all spellings of one period have in common. */
  private record Span(String identity, Instant start) {
    Span(String identity, LocalDate firstDay, ZoneId zone) {
      this(identity, firstDay.atStartOfDay(zone).toInstant());
    }
  }

  private Periods() {}

  /**
   * Reads a period in any letter case. Weeks are ISO weeks.
   *
   * @param zone in which days begin, and in which a time without an offset is read
   * @throws ConfigurationException if the text is no period
   */
  public static Period parse(String text, ZoneId zone) {
    String name = text.strip();
    Matcher undated = UNDATED.matcher(name);
    if (undated.matches()) {
      return undated(name, undated, zone);
    }
    Matcher parts = SPELLING.matcher(name.toUpperCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new ConfigurationException(
          ("Cannot read the period '%s': write it like 2024, 2024-H1, 2024-Q3, 2024-09, 2024-M9,"
                  + " 2024-W23, 2024-D200, 2024-09-30, 2024-09-30T12:00:00Z or initial")
              .formatted(name));
    }
    if (parts.group("year") == null) {
      return new Period(name, "initial", Micros.ALWAYS);
    }
    try {
      Span span = span(parts, zone);
      return new Period(name, span.identity(), Micros.of(span.start()));
    } catch (DateTimeException e) {
      throw new ConfigurationException(
          "Cannot read the period '%s': %s".formatted(name, e.getMessage()), e);
    }
  }

  /** The other periods of a year have no dates. To keep their order, each is a second of it. */
  private static Period undated(String name, Matcher parts, ZoneId zone) {
    Year year = Year.of(Integer.parseInt(parts.group("year")));
    if (parts.group("number") == null) {
      return new Period(name, year + "-I", Micros.ALWAYS);
    }
    int number = Integer.parseInt("0" + parts.group("number"));
    return new Period(
        name,
        year + "-A" + number,
        Micros.of(year.atDay(1).atStartOfDay(zone).toInstant().plusSeconds(number)));
  }

  private static Span span(Matcher parts, ZoneId zone) {
    Year year = Year.of(Integer.parseInt(parts.group("year")));
    if (year.getValue() == 0) {
      throw new DateTimeException("there is no year 0");
    }
    if (parts.group("unit") != null) {
      return part(year, parts.group("unit"), Integer.parseInt(parts.group("number")), zone);
    }
    if (parts.group("month") == null) {
      return new Span(year.toString(), year.atDay(1), zone);
    }
    int monthNumber = Integer.parseInt(parts.group("month"));
    if (parts.group("day") == null) {
      return part(year, "M", monthNumber, zone);
    }
    YearMonth month = year.atMonth(within(monthNumber, 12, "months", year));
    int dayNumber = Integer.parseInt(parts.group("day"));
    LocalDate day = month.atDay(within(dayNumber, month.lengthOfMonth(), "days", month));
    if (parts.group("time") == null) {
      return new Span(day.toString(), day, zone);
    }
    ZoneId offset = parts.group("offset") == null ? zone : ZoneOffset.of(parts.group("offset"));
    // Postgres, too, takes the later of the two moments when the clocks go back.
    Instant moment =
        day.atTime(LocalTime.parse(parts.group("time")))
            .atZone(offset)
            .withLaterOffsetAtOverlap()
            .toInstant();
    return new Span(moment.toString(), moment);
  }

  private static Span part(Year year, String unit, int number, ZoneId zone) {
    return switch (unit) {
      case "H" -> {
        int month = within(number, 2, "halves", year) * 6 - 5;
        yield new Span(year + "-H" + number, year.atMonth(month).atDay(1), zone);
      }
      case "Q" -> {
        int month = within(number, 4, "quarters", year) * 3 - 2;
        yield new Span(year + "-Q" + number, year.atMonth(month).atDay(1), zone);
      }
      case "M" -> {
        YearMonth month = year.atMonth(within(number, 12, "months", year));
        yield new Span(month.toString(), month.atDay(1), zone);
      }
      case "W" -> {
        // 4 January always lies in week 1.
        LocalDate inFirstWeek = year.atDay(4);
        within(
            number,
            inFirstWeek.range(IsoFields.WEEK_OF_WEEK_BASED_YEAR).getMaximum(),
            "weeks",
            year);
        LocalDate monday = inFirstWeek.with(WeekFields.ISO.dayOfWeek(), 1).plusWeeks(number - 1L);
        yield new Span(String.format(Locale.ROOT, "%s-W%02d", year, number), monday, zone);
      }
      default -> {
        LocalDate day = year.atDay(within(number, year.length(), "days", year));
        yield new Span(day.toString(), day, zone);
      }
    };
  }

  private static int within(int number, long last, String units, Object whole) {
    if (number < 1 || number > last) {
      throw new DateTimeException("the " + units + " of " + whole + " run from 1 to " + last);
    }
    return number;
  }
}
