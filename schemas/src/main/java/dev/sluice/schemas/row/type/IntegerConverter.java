package dev.sluice.schemas.row.type;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.ByteWriter;

/** Converts to {@code integer} or {@code bigint}. */
final class IntegerConverter extends NumberConverter {
  private final Decimal min;
  private final Decimal max;
  private final String outOfRange;

  IntegerConverter(long max, boolean pointIsDecimal) {
    super(pointIsDecimal);
    this.min = decimal(-max - 1);
    this.max = decimal(max);
    outOfRange =
        "it is out of range; the type "
            + (max == Long.MAX_VALUE ? "numeric" : "bigint")
            + " holds more";
  }

  @Override
  public void convert(byte[] in, int from, int to, ByteWriter out) {
    number.read(in, from, to, pointIsDecimal);
    if (number.scale() == 3 && !pointIsDecimal) {
      NumberSpelling.requireUngrouped(new String(in, from, to - from, UTF_8));
    }
    if (number.significantScale() > 0) {
      throw new BadValueException("it has decimals, which the type numeric would keep");
    }
    if (number.wholeDigits() >= max.wholeDigits()
        && (number.compareTo(max) > 0 || number.compareTo(min) < 0)) {
      throw new BadValueException(outOfRange);
    }
    number.write(0, out);
  }

  private static Decimal decimal(long value) {
    byte[] text = Long.toString(value).getBytes(US_ASCII);
    Decimal decimal = new Decimal();
    decimal.readPlain(text, 0, text.length);
    return decimal;
  }
}
