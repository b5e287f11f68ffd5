package dev.sluice.schemas.row.type;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.ByteWriter;
import java.util.Arrays;

/** The digits of a number, left where they are. It is refilled for each cell. */
final class Decimal {
  private byte[] bytes = {};
  private boolean negative;
  private int wholeFrom;
  private int wholeTo;
  private int fractionFrom;
  private int fractionTo;
  private int significantTo;

  /** Takes a number in any spelling that {@link NumberSpelling} knows. */
  void read(byte[] in, int from, int to, boolean pointIsDecimal) {
    if (!readPlain(in, from, to)) {
      byte[] plain =
          NumberSpelling.plain(new String(in, from, to - from, UTF_8), pointIsDecimal)
              .getBytes(US_ASCII);
      readPlain(plain, 0, plain.length);
    }
  }

  /** Takes a number that has no more than a sign, digits and a point, or returns false. */
  boolean readPlain(byte[] in, int from, int to) {
    bytes = in;
    negative = in[from] == '-';
    int start = negative || in[from] == '+' ? from + 1 : from;
    wholeFrom = skipZeros(start, to);
    wholeTo = skipDigits(wholeFrom, to);
    fractionFrom = wholeTo < to && in[wholeTo] == '.' ? wholeTo + 1 : wholeTo;
    fractionTo = skipDigits(fractionFrom, to);
    significantTo = fractionTo;
    while (significantTo > fractionFrom && in[significantTo - 1] == '0') {
      significantTo--;
    }
    return fractionTo == to && (wholeTo > start || fractionTo > fractionFrom);
  }

  boolean hasMinus() {
    return negative;
  }

  int signum() {
    return wholeDigits() == 0 && significantScale() == 0 ? 0 : negative ? -1 : 1;
  }

  /** Returns the number of digits before the point, without leading zeros. */
  int wholeDigits() {
    return wholeTo - wholeFrom;
  }

  int scale() {
    return fractionTo - fractionFrom;
  }

  /** Returns the number of digits after the point, without trailing zeros. */
  int significantScale() {
    return significantTo - fractionFrom;
  }

  int zerosAfterPoint() {
    return skipZeros(fractionFrom, significantTo) - fractionFrom;
  }

  int compareTo(Decimal other) {
    int signum = signum();
    if (signum != other.signum()) {
      return Integer.compare(signum, other.signum());
    }
    int order = Integer.compare(wholeDigits(), other.wholeDigits());
    if (order == 0) {
      order =
          Arrays.compare(bytes, wholeFrom, wholeTo, other.bytes, other.wholeFrom, other.wholeTo);
    }
    if (order == 0) {
      order =
          Arrays.compare(
              bytes,
              fractionFrom,
              significantTo,
              other.bytes,
              other.fractionFrom,
              other.significantTo);
    }
    return signum * order;
  }

  /** Writes the number with a scale of at least {@link #significantScale}. Zero has no sign. */
  void write(int scale, ByteWriter out) {
    if (signum() < 0) {
      out.put('-');
    }
    if (wholeFrom == wholeTo) {
      out.put('0');
    } else {
      out.put(bytes, wholeFrom, wholeTo);
    }
    if (scale > 0) {
      out.put('.').put(bytes, fractionFrom, significantTo);
      for (int i = significantScale(); i < scale; i++) {
        out.put('0');
      }
    }
  }

  private int skipZeros(int from, int to) {
    int at = from;
    while (at < to && bytes[at] == '0') {
      at++;
    }
    return at;
  }

  private int skipDigits(int from, int to) {
    int at = from;
    while (at < to && bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    return at;
  }
}
