package dev.sluice.schemas.row.time;

import java.time.DateTimeException;
import java.util.List;

/** Steps through the pieces that dates and times are made of. Letter case does not matter. */
final class Cursor {
  static final List<String> MONTHS =
      List.of(
          "january",
          "february",
          "march",
          "april",
          "may",
          "june",
          "july",
          "august",
          "september",
          "october",
          "november",
          "december");
  static final List<String> WEEKDAYS =
      List.of("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday");

  private static final int ABBREVIATION = 3;

  private byte[] bytes = {};
  private int position;
  private int end;

  void reset(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    position = from;
    end = to;
  }

  boolean atEnd() {
    return position == end;
  }

  boolean take(char expected) {
    if (position < end && bytes[position] == expected) {
      position++;
      return true;
    }
    return false;
  }

  /** Takes a word, given in lower case with one character for each byte. */
  boolean take(String word) {
    int length = matching(word);
    if (length < word.length()) {
      return false;
    }
    position += length;
    return true;
  }

  void skipSpaces() {
    while (position < end && bytes[position] == ' ') {
      position++;
    }
  }

  /** Takes one ASCII character that is neither a letter nor a digit. */
  boolean takeSeparator() {
    if (position < end && bytes[position] > 0 && !Character.isLetterOrDigit(bytes[position])) {
      position++;
      return true;
    }
    return false;
  }

  boolean ordinalSuffix() {
    return take("th") || take("st") || take("nd") || take("rd");
  }

  /** Takes a number of that many digits, or returns -1. */
  int number(int minDigits, int maxDigits) {
    int start = position;
    int limit = Math.min(end, start + maxDigits);
    int value = 0;
    int at = start;
    for (; at < limit && isDigit(bytes[at]); at++) {
      value = value * 10 + bytes[at] - '0';
    }
    if (at - start < minDigits) {
      return -1;
    }
    position = at;
    return value;
  }

  /** Takes the digits after a decimal sign as microseconds, or returns -1. */
  int fraction(int maxDigits) {
    int start = position;
    int micros = 0;
    int unit = 100_000;
    for (; position < end && position - start < maxDigits && isDigit(bytes[position]); position++) {
      int digit = bytes[position] - '0';
      if (unit == 0 && digit != 0) {
        throw new DateTimeException(
            "Postgres keeps only six decimals of a second; 'rewrite' can drop the others");
      }
      micros += digit * unit;
      unit /= 10;
    }
    return position == start ? -1 : micros;
  }

  /** Takes one of the names, whole or from its first three letters on. Returns its index, or -1. */
  int name(List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      int length = matching(names.get(i));
      if (length >= ABBREVIATION) {
        position += length;
        return i;
      }
    }
    return -1;
  }

  /** Takes {@code Z}, {@code UTC}, {@code GMT} or an offset such as +02, -0400 or +05:30. */
  boolean offset(Moment moment) {
    boolean west = take('-');
    if (!west && !take('+')) {
      moment.offsetSeconds = 0;
      return take('Z') || take('z') || take("utc") || take("gmt");
    }
    int hours = number(2, 2);
    int minutes = 0;
    int seconds = 0;
    if (hours < 0) {
      hours = number(1, 1);
    }
    if (take(':')) {
      minutes = number(2, 2);
      seconds = take(':') ? number(2, 2) : 0;
    } else {
      minutes = Math.max(0, number(2, 2));
    }
    if ((hours | minutes | seconds) < 0) {
      return false;
    }
    moment.offset(west, hours, minutes, seconds);
    return true;
  }

  private int matching(String word) {
    int length = 0;
    while (length < word.length()
        && position + length < end
        && lowerCase(bytes[position + length] & 0xFF) == word.charAt(length)) {
      length++;
    }
    return length;
  }

  static int lowerCase(int c) {
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
  }

  private static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }
}
