package dev.sluice.schemas.row.time;

import dev.sluice.schemas.row.time.FormatPattern.Keyword;
import dev.sluice.schemas.row.time.FormatPattern.Step;
import java.time.DateTimeException;
import java.time.LocalDate;

/**
 * Reads cells by a column's {@code format}. Unlike Postgres, it wants the whole of both to match.
 */
public final class FormatReader implements MomentReader {
  /** As in Postgres, a year of two digits is the one nearest to 2020. */
  private static final int FIRST_SHORT_YEAR = 1970;

  private final Cursor in = new Cursor();
  private final Moment moment = new Moment();
  private final String pattern;
  private final Step[] steps;
  private final boolean hasHalfOfDay;
  private final boolean hasDayOfYear;
  private boolean afternoon;

  /**
   * Compiles a pattern.
   *
   * @param dated whether the cells are more than a time of day
   * @throws IllegalArgumentException with the reason, if the pattern is bad
   */
  public FormatReader(String pattern, boolean dated) {
    FormatPattern parsed = FormatPattern.parse(pattern, dated);
    this.pattern = pattern;
    steps = parsed.steps().toArray(Step[]::new);
    hasHalfOfDay = parsed.has(Keyword.HALF_OF_DAY);
    hasDayOfYear = parsed.has(Keyword.DAY_OF_YEAR);
  }

  @Override
  public Moment read(byte[] bytes, int from, int to) {
    moment.clear();
    in.reset(bytes, from, to);
    int step = 0;
    while (step < steps.length && take(step)) {
      step++;
    }
    if (step < steps.length || !in.atEnd()) {
      throw new DateTimeException("it does not match the column's 'format', " + pattern);
    }
    if (hasHalfOfDay) {
      moment.halfOfDay(afternoon);
    }
    if (hasDayOfYear) {
      while (moment.month < 12
          && moment.day > 28
          && !Moment.isDate(moment.year, moment.month, moment.day)) {
        moment.day -= LocalDate.of(moment.year, moment.month++, 1).lengthOfMonth();
      }
    }
    return moment;
  }

  private boolean take(int step) {
    Keyword keyword = steps[step].keyword();
    if (keyword.part != FormatPattern.Part.NOTHING) {
      in.skipSpaces();
    }
    return switch (keyword) {
      case YEAR -> year(in.number(4, 4));
      case SHORT_YEAR -> {
        int year = in.number(2, 2);
        yield year >= 0 && year(FIRST_SHORT_YEAR + Math.floorMod(year - FIRST_SHORT_YEAR, 100));
      }
      case MONTH_NAME -> (moment.month = in.name(Cursor.MONTHS) + 1) > 0;
      case MONTH -> (moment.month = number(step)) >= 0;
      case DAY, DAY_OF_YEAR -> (moment.day = number(step)) >= 0;
      case WEEKDAY -> (moment.weekday = in.name(Cursor.WEEKDAYS)) >= 0;
      case HOUR, CLOCK_HOUR -> (moment.hour = number(step)) >= 0;
      case MINUTE -> (moment.minute = number(step)) >= 0;
      case SECOND -> (moment.second = number(step)) >= 0;
      case SECOND_OF_DAY -> {
        int seconds = number(step);
        moment.hour = seconds / 3600;
        moment.minute = seconds / 60 % 60;
        moment.second = seconds % 60;
        yield seconds >= 0;
      }
      case FRACTION_1, FRACTION_2, FRACTION_3, FRACTION_4, FRACTION_5, FRACTION_6 ->
          (moment.micros = in.fraction(isNumber(step + 1) ? keyword.digits : Integer.MAX_VALUE))
              >= 0;
      case HALF_OF_DAY -> {
        afternoon = in.take("pm") || in.take("p.m.");
        yield afternoon || in.take("am") || in.take("a.m.");
      }
      case OFFSET -> in.offset(moment);
      case ORDINAL_SUFFIX -> in.ordinalSuffix();
      case SPACE, MODIFIER -> {
        in.skipSpaces();
        yield true;
      }
      case SEPARATOR -> {
        in.skipSpaces();
        yield in.takeSeparator();
      }
      case TEXT -> in.take(steps[step].text());
    };
  }

  private boolean year(int year) {
    if (year >= 0) {
      moment.yearOfEra(year, false);
    }
    return year >= 0;
  }

  /** Numbers that touch have all their digits, or 1112024 could be read in two ways. */
  private int number(int step) {
    int digits = steps[step].keyword().digits;
    return in.number(isNumber(step - 1) || isNumber(step + 1) ? digits : 1, digits);
  }

  private boolean isNumber(int step) {
    return step >= 0 && step < steps.length && steps[step].keyword().digits > 0;
  }
}
