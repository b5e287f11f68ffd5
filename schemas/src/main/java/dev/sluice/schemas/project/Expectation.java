package dev.sluice.schemas.project;

import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code expect_every}: how long a dataset may go without data before it is overdue. */
final class Expectation {
  static final String KEY = "expect_every";

  private static final Pattern LENGTH = Pattern.compile("([1-9]\\d{0,5}) *([a-z]+?)s?");

  /** A unit of the calendar counts at its longest, so that a punctual supplier is never late. */
  private static final Map<String, Duration> UNITS =
      Map.of(
          "minute", Duration.ofMinutes(1),
          "hour", Duration.ofHours(1),
          "day", Duration.ofDays(1),
          "week", Duration.ofDays(7),
          "month", Duration.ofDays(31),
          "quarter", Duration.ofDays(92),
          "year", Duration.ofDays(366));

  private Expectation() {}

  /** Takes the entries under {@code datasets}, and returns the lengths of those that have one. */
  static Map<String, Duration> read(Map<String, Setting> datasets) {
    Map<String, Duration> lengths = new HashMap<>();
    datasets.forEach(
        (dataset, entry) ->
            Optional.ofNullable(entry.entries().get(KEY))
                .filter(setting -> !setting.isBlank())
                .ifPresent(setting -> lengths.put(dataset, length(setting))));
    return Map.copyOf(lengths);
  }

  private static Duration length(Setting setting) {
    Matcher length = LENGTH.matcher(setting.text().strip().toLowerCase(Locale.ROOT));
    Duration unit = length.matches() ? UNITS.get(length.group(2)) : null;
    if (unit == null) {
      throw setting.invalid(
          "write a number of minutes, hours, days, weeks, months, quarters or years, such as 26 hours");
    }
    return unit.multipliedBy(Long.parseLong(length.group(1)));
  }
}
