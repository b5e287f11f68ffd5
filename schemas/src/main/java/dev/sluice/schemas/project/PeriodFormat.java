package dev.sluice.schemas.project;

import static java.util.stream.Collectors.joining;

import dev.sluice.schemas.error.ConfigurationException;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How file names spell a period: the {@code YYYYMM} of {@code {period:YYYYMM}}. */
final class PeriodFormat {
  private static final Pattern TOKEN =
      Pattern.compile("(?i)\"([^\"]*)\"|YYYY|IYYY|YY|MM|MI|DDD|DD|HH24|HH|SS|WW|IW|Q|.");
  private static final List<Set<Part>> WHOLE_PERIODS =
      List.of(
          EnumSet.of(Part.YEAR),
          EnumSet.of(Part.YEAR, Part.QUARTER),
          EnumSet.of(Part.YEAR, Part.WEEK),
          EnumSet.of(Part.YEAR, Part.ORDINAL),
          EnumSet.range(Part.YEAR, Part.MONTH),
          EnumSet.range(Part.YEAR, Part.DAY),
          EnumSet.range(Part.YEAR, Part.HOUR),
          EnumSet.range(Part.YEAR, Part.MINUTE),
          EnumSet.range(Part.YEAR, Part.SECOND));

  /** In the order of a period's usual spelling, each with what precedes it there. */
  private enum Part {
    YEAR(""),
    MONTH("-"),
    DAY("-"),
    HOUR("T"),
    MINUTE(":"),
    SECOND(":"),
    QUARTER("-Q"),
    WEEK("-W"),
    ORDINAL("-D");

    final String prefix;

    Part(String prefix) {
      this.prefix = prefix;
    }
  }

  private final String format;
  private final Set<Part> parts = EnumSet.noneOf(Part.class);
  private final StringBuilder regex = new StringBuilder();

  PeriodFormat(String format) {
    this.format = format;
    for (Matcher token = TOKEN.matcher(format); token.find(); ) {
      switch (token.group().toUpperCase(Locale.ROOT)) {
        case "YYYY", "IYYY" -> add(Part.YEAR, 4);
        case "YY" -> add(Part.YEAR, 2);
        case "MM" -> add(Part.MONTH, 2);
        case "DD" -> add(Part.DAY, 2);
        case "HH24", "HH" -> add(Part.HOUR, 2);
        case "MI" -> add(Part.MINUTE, 2);
        case "SS" -> add(Part.SECOND, 2);
        case "Q" -> add(Part.QUARTER, 1);
        case "WW", "IW" -> add(Part.WEEK, 2);
        case "DDD" -> add(Part.ORDINAL, 3);
        default ->
            regex.append(
                Pattern.quote(token.group(1) == null ? plain(token.group()) : token.group(1)));
      }
    }
    if (!WHOLE_PERIODS.contains(parts)) {
      throw invalid();
    }
  }

  String regex() {
    return regex.toString();
  }

  /** Returns the usual spelling of the period in a match of {@link #regex}. */
  String spell(Matcher match) {
    String century = match.group(Part.YEAR.name()).length() == 2 ? "20" : "";
    String minutes = parts.contains(Part.HOUR) && !parts.contains(Part.MINUTE) ? ":00" : "";
    return parts.stream()
        .map(part -> part.prefix + match.group(part.name()))
        .collect(joining("", century, minutes));
  }

  private void add(Part part, int digits) {
    if (!parts.add(part)) {
      throw invalid();
    }
    regex.append("(?<").append(part.name()).append(">\\d{").append(digits).append("})");
  }

  private String plain(String character) {
    if (character.matches("[a-zA-Z&&[^TW]]")) {
      throw invalid();
    }
    return character;
  }

  private ConfigurationException invalid() {
    return new ConfigurationException(
        ("Cannot use {period:%s}: give the year (YYYY or YY) and then Q, IW, DDD, or MM, DD, HH24,"
                + " MI and SS as far as needed, each once; put other letters in double quotes")
            .formatted(format));
  }
}
