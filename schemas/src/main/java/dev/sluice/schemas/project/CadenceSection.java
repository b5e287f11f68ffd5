package dev.sluice.schemas.project;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code every} and {@code keep}, under {@code snapshots} or {@code partition_by}. */
final class CadenceSection {
  private static final Pattern LENGTH =
      Pattern.compile("([1-9]\\d{0,5}) *(hour|day|week|month|quarter|year)s?");
  private static final Duration LONGEST = ChronoUnit.MILLENNIA.getDuration();

  private CadenceSection() {}

  /** Reads the cadence of values that are whole days, or that also have a time of day. */
  static Cadence read(Section section, boolean wholeDays) {
    Setting every = section.require("every");
    Grain grain = every.choice(Grain.class);
    if (wholeDays && grain == Grain.HOUR) {
      throw every.invalid("dates have no hours; write one of day, week, month, quarter, year");
    }
    return new Cadence(grain, section.find("keep").map(CadenceSection::keep));
  }

  private static Cadence.Keep keep(Setting setting) {
    Matcher length = LENGTH.matcher(setting.text().strip().toLowerCase(Locale.ROOT));
    if (!length.matches()) {
      throw setting.invalid(
          "write a number of hours, days, weeks, months, quarters or years, such as 90 days");
    }
    int amount = Integer.parseInt(length.group(1));
    Grain unit = Grain.valueOf(length.group(2).toUpperCase(Locale.ROOT));
    if (unit.unit().getDuration().multipliedBy(amount).compareTo(LONGEST) > 0) {
      throw setting.invalid("that is over 1000 years; remove the key to keep everything");
    }
    return new Cadence.Keep(amount, unit);
  }
}
