package dev.sluice.builder.statistics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.row.Timestamps;
import dev.sluice.schemas.row.type.CopyText;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.UUID;
import java.util.stream.IntStream;

/** How the values of a type compare. Values are cells of canonical {@code COPY} text. */
enum Scale {
  NUMBER,
  DATED,
  TEXT,
  UNORDERED;

  private static final int MAX_LONG_DIGITS = 18;
  private static final double[] POWERS_OF_TEN =
      IntStream.rangeClosed(0, MAX_LONG_DIGITS).mapToDouble(n -> Math.pow(10, n)).toArray();

  static Scale of(ColumnType type) {
    return switch (type.kind()) {
      case INTEGER, BIGINT, NUMERIC, REAL, DOUBLE_PRECISION -> NUMBER;
      case DATE, TIMESTAMP, TIMESTAMPTZ -> DATED;
      case TEXT, BOOLEAN, TIME, UUID -> TEXT;
      case JSONB, BYTEA, GEOMETRY, VERBATIM -> UNORDERED;
    };
  }

  /** Returns a number's value, to within two units in the last place. */
  static double number(byte[] cell, int from, int to) {
    boolean negative = cell[from] == '-';
    long digits = 0;
    int decimals = 0;
    boolean plain = to - from <= MAX_LONG_DIGITS + 1;
    for (int i = negative ? from + 1 : from; plain && i < to; i++) {
      int digit = cell[i] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else {
        plain = cell[i] == '.';
        decimals = to - i - 1;
      }
    }
    return plain && digits >= 0
        ? (negative ? -digits : digits) / POWERS_OF_TEN[decimals]
        : Double.parseDouble(new String(cell, from, to - from, UTF_8));
  }

  /** Compares a value with another, exactly. Text is in the order of its code points. */
  int compare(byte[] cell, int from, int to, byte[] other, int otherLength) {
    if (this == NUMBER) {
      return compareNumbers(
          new String(cell, from, to - from, UTF_8), new String(other, 0, otherLength, UTF_8));
    }
    if (this == DATED && !(sortsAsText(cell, from, to) && sortsAsText(other, 0, otherLength))) {
      return Long.compare(
          Timestamps.parseUtc(cell, from, to), Timestamps.parseUtc(other, 0, otherLength));
    }
    int length = Math.min(to - from, otherLength);
    for (int i = 0; i < length; i++) {
      int left = cell[from + i] & 0xFF;
      int right = other[i] & 0xFF;
      if (left == '\\' || right == '\\') {
        return Arrays.compareUnsigned(
            CopyText.unescape(cell, from, to), CopyText.unescape(other, 0, otherLength));
      }
      if (left != right) {
        return left - right;
      }
    }
    return to - from - otherLength;
  }

  /** NaN and the infinities end in a letter. */
  private static int compareNumbers(String left, String right) {
    boolean leftFinite = Character.isDigit(left.charAt(left.length() - 1));
    boolean rightFinite = Character.isDigit(right.charAt(right.length() - 1));
    return leftFinite && rightFinite
        ? new BigDecimal(left).compareTo(new BigDecimal(right))
        : Double.compare(
            leftFinite ? 0 : Double.parseDouble(left), rightFinite ? 0 : Double.parseDouble(right));
  }

  /** That holds for the years from 1 to 9999. */
  private static boolean sortsAsText(byte[] cell, int from, int to) {
    return cell[from + 4] == '-' && cell[to - 1] != 'C';
  }
}
