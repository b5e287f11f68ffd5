package dev.sluice.schemas.row.time;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** A pattern of Postgres's {@code to_timestamp}, split into its steps. */
record FormatPattern(String text, List<Step> steps) {
  /** What a step tells about a moment. No pattern tells one thing twice. */
  enum Part {
    YEAR,
    MONTH,
    DAY,
    WEEKDAY,
    HOUR,
    MINUTE,
    SECOND,
    FRACTION,
    HALF_OF_DAY,
    OFFSET,
    NOTHING
  }

  /** In the order of matching, so a keyword comes before those that it starts with. */
  enum Keyword {
    YEAR(Part.YEAR, 4, "yyyy"),
    SHORT_YEAR(Part.YEAR, 2, "yy"),
    MONTH_NAME(Part.MONTH, 0, "month", "mon"),
    MONTH(Part.MONTH, 2, "mm"),
    DAY_OF_YEAR(Part.DAY, 3, "ddd"),
    DAY(Part.DAY, 2, "dd"),
    WEEKDAY(Part.WEEKDAY, 0, "day", "dy"),
    HOUR(Part.HOUR, 2, "hh24"),
    CLOCK_HOUR(Part.HOUR, 2, "hh12", "hh"),
    MINUTE(Part.MINUTE, 2, "mi"),
    SECOND_OF_DAY(Part.HOUR, 5, "sssss", "ssss"),
    SECOND(Part.SECOND, 2, "ss"),
    FRACTION_1(Part.FRACTION, 1, "ff1"),
    FRACTION_2(Part.FRACTION, 2, "ff2"),
    FRACTION_3(Part.FRACTION, 3, "ff3", "ms"),
    FRACTION_4(Part.FRACTION, 4, "ff4"),
    FRACTION_5(Part.FRACTION, 5, "ff5"),
    FRACTION_6(Part.FRACTION, 6, "ff6", "us"),
    HALF_OF_DAY(Part.HALF_OF_DAY, 0, "am", "pm", "a.m.", "p.m."),
    // A quoted Z is no mere text: it says that the time is in UTC.
    OFFSET(Part.OFFSET, 0, "tzh:tzm", "tzhtzm", "tzh", "tz", "of", "\"z\"", "z"),
    ORDINAL_SUFFIX(Part.NOTHING, 0, "th"),
    MODIFIER(Part.NOTHING, 0, "fm", "fx"),
    SPACE(Part.NOTHING, 0, " "),
    SEPARATOR(Part.NOTHING, 0),
    TEXT(Part.NOTHING, 0);

    final Part part;
    final int digits;
    private final String spellings;

    Keyword(Part part, int digits, String... spellings) {
      this.part = part;
      this.digits = digits;
      this.spellings = String.join("|", spellings);
    }

    private Optional<String> spellingAt(String pattern, int at) {
      return Arrays.stream(spellings.split("\\|"))
          .filter(spelling -> !spelling.isEmpty() && pattern.startsWith(spelling, at))
          .findFirst();
    }
  }

  /** A keyword, and its text in lower case with one character for each byte. */
  record Step(Keyword keyword, String text) {}

  /** Throws {@link IllegalArgumentException} with the reason if the pattern is bad. */
  static FormatPattern parse(String text, boolean dated) {
    StringBuilder lowerCase = new StringBuilder();
    new String(text.getBytes(UTF_8), ISO_8859_1)
        .chars()
        .forEach(c -> lowerCase.append((char) Cursor.lowerCase(c)));
    String pattern = lowerCase.toString();
    List<Step> steps = new ArrayList<>();
    int at = 0;
    while (at < pattern.length()) {
      Step step = stepAt(pattern, at);
      at += step.text().length();
      if (step.keyword() != Keyword.MODIFIER) {
        steps.add(
            step.keyword() == Keyword.TEXT
                ? new Step(Keyword.TEXT, step.text().replace("\"", ""))
                : step);
      }
    }
    FormatPattern parsed = new FormatPattern(text, List.copyOf(steps));
    parsed.check(dated);
    return parsed;
  }

  private static Step stepAt(String pattern, int at) {
    // In DD"T"HH24 people often leave the quotes out.
    if (pattern.startsWith("thh", at) && !pattern.startsWith("thhh", at)) {
      return new Step(Keyword.TEXT, "t");
    }
    for (Keyword keyword : Keyword.values()) {
      Optional<String> spelling = keyword.spellingAt(pattern, at);
      if (spelling.isPresent()) {
        return new Step(keyword, spelling.get());
      }
    }
    char c = pattern.charAt(at);
    if (c == '"') {
      int close = pattern.indexOf('"', at + 1);
      require(close > 0, "a quote is not closed");
      return new Step(Keyword.TEXT, pattern.substring(at, close + 1));
    }
    require(
        c != '%' && (c < 'a' || c > 'z'),
        "'"
            + Character.toUpperCase(c)
            + "' starts no known keyword. Patterns look like DD.MM.YYYY HH24:MI:SS, with other text in double quotes");
    return new Step(
        c > 127 || Character.isDigit(c) ? Keyword.TEXT : Keyword.SEPARATOR, String.valueOf(c));
  }

  private void check(boolean dated) {
    Set<Part> parts = EnumSet.noneOf(Part.class);
    for (Step step : steps) {
      Part part = step.keyword().part;
      require(
          parts.add(part) || part == Part.NOTHING,
          "it has the "
              + part.name().toLowerCase(Locale.ROOT).replace('_', ' ')
              + " twice (MM is the month, MI the minute)");
    }
    require(
        has(Keyword.CLOCK_HOUR) == parts.contains(Part.HALF_OF_DAY),
        "HH and HH12 go with AM or PM, and HH24 goes without");
    require(
        !has(Keyword.SECOND_OF_DAY)
            || !(parts.contains(Part.MINUTE) || parts.contains(Part.SECOND)),
        "SSSS goes without MI and SS");
    require(
        !parts.contains(Part.DAY) || has(Keyword.DAY_OF_YEAR) != parts.contains(Part.MONTH),
        "DD goes with a month, and DDD goes without");
    if (dated) {
      require(parts.contains(Part.YEAR), "it has no year");
    } else {
      require(parts.contains(Part.HOUR), "it has no hour");
      require(
          Collections.disjoint(parts, List.of(Part.YEAR, Part.MONTH, Part.DAY, Part.WEEKDAY)),
          "a time has no date (MM is the month, MI the minute)");
    }
  }

  boolean has(Keyword keyword) {
    return steps.stream().anyMatch(step -> step.keyword() == keyword);
  }

  private static void require(boolean condition, String reason) {
    if (!condition) {
      throw new IllegalArgumentException(reason);
    }
  }
}
