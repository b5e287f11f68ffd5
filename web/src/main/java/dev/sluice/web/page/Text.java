package dev.sluice.web.page;

import dev.sluice.web.table.Relation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** How pages spell numbers and times. */
public final class Text {
  private static final MathContext DIGITS = new MathContext(4);

  private Text() {}

  public static String whole(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String count(long number, String one, String many) {
    return whole(number) + " " + (number == 1 ? one : many);
  }

  public static String rows(Relation.Size size) {
    return (size.exact() ? "" : "about ") + count(size.rows(), "row", "rows");
  }

  /** Keeps all whole digits, and of a fraction a few. */
  public static String decimal(double number) {
    if (!Double.isFinite(number)
        || Math.abs(number) >= 1e15
        || (number != 0 && Math.abs(number) < 1e-6)) {
      return String.format(Locale.ROOT, "%.3g", number);
    }
    return new DecimalFormat("#,##0.#########", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(
            Math.abs(number) >= 1000
                ? BigDecimal.valueOf(Math.round(number))
                : BigDecimal.valueOf(number).round(DIGITS));
  }

  public static String ago(Instant then) {
    Duration age = Duration.between(then, Instant.now());
    if (age.toMinutes() < 1) {
      return age.toSeconds() < 5 ? "just now" : age.toSeconds() + " s ago";
    }
    if (age.toHours() < 1) {
      return age.toMinutes() + " min ago";
    }
    return age.toDays() < 2 ? age.toHours() + " h ago" : age.toDays() + " days ago";
  }

  /** Shortens a time as Postgres prints it in the project's zone: to the second, or to its day. */
  public static String moment(String time) {
    return time.equals("-infinity")
        ? "always"
        : time.replaceFirst("(:\\d\\d)(\\.\\d+)?[+-][\\d:]+$", "$1").replace(" 00:00:00", "");
  }

  public static String cut(String text, int chars) {
    return text.codePointCount(0, text.length()) <= chars
        ? text
        : text.substring(0, text.offsetByCodePoints(0, chars - 1)) + "…";
  }

  /** The same, but a path keeps its end. */
  public static String cutPath(String path, int chars) {
    return !path.contains("/") || path.codePointCount(0, path.length()) <= chars
        ? cut(path, chars)
        : "…" + path.substring(path.offsetByCodePoints(path.length(), 1 - chars));
  }
}
