package dev.sluice.schemas.row.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers as people write them: with groups, a decimal comma, an exponent or a trailing
 * minus.
 */
final class NumberSpelling {
  /** Beyond the range of every type, so a larger exponent is refused before it is spelled out. */
  private static final int MAX_EXPONENT = 150_000;

  private static final int MAX_GROUPED_CHARS = 1000;
  private static final Pattern NUMBER =
      Pattern.compile(
          "([-+\u2212]?)([\\d.,][\\d.,'\u2019 \u00a0\u2009\u202f]*+)(?:[eE]([-+]?\\d++))?(-?)");
  private static final Pattern GROUPS =
      Pattern.compile("[1-9]\\d{0,2}(\\D)\\d{3}(?:\\1\\d{3})*+|[1-9]\\d?(?:,\\d\\d)+,\\d{3}");
  private static final Pattern NOT_DIGIT = Pattern.compile("\\D");

  private NumberSpelling() {}

  /** Returns Postgres's spelling of NaN or an infinity, if the cell is one. */
  static Optional<String> special(byte[] in, int from, int to) {
    if (in[to - 1] < 'A') {
      return Optional.empty();
    }
    return switch (new String(in, from, to - from, UTF_8).toLowerCase(Locale.ROOT)) {
      case "nan" -> Optional.of("NaN");
      case "inf", "+inf", "infinity", "+infinity" -> Optional.of("Infinity");
      case "-inf", "-infinity" -> Optional.of("-Infinity");
      default -> Optional.empty();
    };
  }

  /** Returns the number as a sign, digits and a point, with the scale that Postgres gives it. */
  static String plain(String text, boolean pointIsDecimal) {
    Matcher number = NUMBER.matcher(text);
    if (!number.matches() || (!number.group(1).isEmpty() && !number.group(4).isEmpty())) {
      throw notNumber();
    }
    String digits = number.group(2);
    int point = pointIsDecimal ? digits.indexOf('.') : findDecimalSign(digits);
    String whole = point < 0 ? digits : digits.substring(0, point);
    String fraction = point < 0 ? "" : digits.substring(point + 1);
    if (!isDigits(fraction)
        || !(isDigits(whole) || isGrouped(whole))
        || (whole.isEmpty() && fraction.isEmpty())) {
      throw pointIsDecimal
          ? new BadValueException(
              "it is not a number with the decimal sign that 'read.decimal' names")
          : notNumber();
    }
    String sign = number.group(1) + number.group(4);
    return (sign.isEmpty() || sign.equals("+") ? "" : "-")
        + shift(
            isDigits(whole) ? whole : NOT_DIGIT.matcher(whole).replaceAll(""),
            fraction,
            exponent(number.group(3)));
  }

  /** In a whole number, the point of 20.000 more likely groups thousands than starts decimals. */
  static void requireUngrouped(String text) {
    if (text.matches("[-+\u2212]?[1-9]\\d{0,2}\\.\\d{3}-?")) {
      throw ambiguous("point");
    }
  }

  /** The last point or comma is the decimal sign, unless it is one of several of its kind. */
  private static int findDecimalSign(String digits) {
    int last = Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(','));
    if (last < 0 || digits.indexOf(digits.charAt(last)) != last) {
      return -1;
    }
    if (digits.charAt(last) == ',' && isGrouped(digits)) {
      throw ambiguous("comma");
    }
    return last;
  }

  private static int exponent(@Nullable String text) {
    double exponent = text == null ? 0 : Double.parseDouble(text);
    if (Math.abs(exponent) > MAX_EXPONENT) {
      throw new BadValueException("its exponent is out of range");
    }
    return (int) exponent;
  }

  private static String shift(String whole, String fraction, int exponent) {
    String digits = whole + fraction;
    int point = whole.length() + exponent;
    if (point <= 0) {
      return "." + "0".repeat(-point) + digits;
    }
    if (point >= digits.length()) {
      return digits + "0".repeat(point - digits.length());
    }
    return digits.substring(0, point) + "." + digits.substring(point);
  }

  private static boolean isGrouped(String digits) {
    return digits.length() <= MAX_GROUPED_CHARS && GROUPS.matcher(digits).matches();
  }

  private static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }

  private static BadValueException notNumber() {
    return new BadValueException(
        "it is not a number; 'rewrite' can clean it, or 'read.nulls' make it NULL");
  }

  private static BadValueException ambiguous(String sign) {
    return new BadValueException(
        "the %s may be a decimal sign or group thousands; set 'read.decimal' to \",\" or \".\""
            .formatted(sign));
  }
}
