package dev.sluice.schemas.project;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.Locale;

/** The length of a calendar period, from the finest up. Weeks start on Monday. */
public enum Grain {
  HOUR(ChronoUnit.HOURS),
  DAY(ChronoUnit.DAYS),
  WEEK(ChronoUnit.WEEKS),
  MONTH(ChronoUnit.MONTHS),
  QUARTER(IsoFields.QUARTER_YEARS),
  YEAR(ChronoUnit.YEARS);

  @SuppressWarnings("ImmutableEnumChecker") // The interface requires its units to be immutable.
  private final TemporalUnit unit;

  Grain(TemporalUnit unit) {
    this.unit = unit;
  }

  /** Returns the start of the period that holds a time. */
  public LocalDateTime start(LocalDateTime time) {
    LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
    return switch (this) {
      case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
      case DAY -> day;
      case WEEK -> day.with(DayOfWeek.MONDAY);
      case MONTH -> day.withDayOfMonth(1);
      case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
      case YEAR -> day.withDayOfYear(1);
    };
  }

  public TemporalUnit unit() {
    return unit;
  }

  /** Returns the word for it, which Postgres's {@code date_trunc} shares. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
