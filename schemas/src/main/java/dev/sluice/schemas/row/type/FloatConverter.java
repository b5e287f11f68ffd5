package dev.sluice.schemas.row.type;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.schemas.codec.ByteWriter;
import java.math.BigDecimal;
import java.util.Optional;

/** Converts to {@code real} or {@code double precision}. */
final class FloatConverter extends NumberConverter {
  /** Postgres prints 0.0001 as it is, and smaller numbers with an exponent. */
  private static final int MIN_PLAIN_EXPONENT = -4;

  private final ByteWriter plain = new ByteWriter();
  private final FloatWidth width;
  private final boolean key;

  FloatConverter(FloatWidth width, boolean pointIsDecimal, boolean key) {
    super(pointIsDecimal);
    this.width = width;
    this.key = key;
  }

  @Override
  public void convert(byte[] in, int from, int to, ByteWriter out) {
    Optional<String> special = NumberSpelling.special(in, from, to);
    if (special.isPresent()) {
      out.put(special.get());
      return;
    }
    number.read(in, from, to, pointIsDecimal);
    int scale = number.significantScale();
    int leadingZeros = number.wholeDigits() == 0 ? number.zerosAfterPoint() : 0;
    if (number.signum() == 0 && number.hasMinus() && !key) {
      out.put("-0");
    } else if (number.wholeDigits() + scale - leadingZeros <= width.safeDigits
        && -leadingZeros > MIN_PLAIN_EXPONENT) {
      number.write(scale, out);
    } else {
      plain.truncate(0);
      number.write(scale, plain);
      write(width.nearest(new String(plain.array(), 0, plain.size(), US_ASCII)), out);
    }
  }

  private void write(double value, ByteWriter out) {
    if (value == 0 || Double.isInfinite(value)) {
      throw new BadValueException("it is out of range; the type numeric holds more");
    }
    if (value < 0) {
      out.put('-');
    }
    BigDecimal digits = width.shortest(Math.abs(value));
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent >= MIN_PLAIN_EXPONENT && exponent < width.safeDigits) {
      out.put(digits.toPlainString());
    } else {
      out.put(digits.scaleByPowerOfTen(-exponent).toPlainString()).put(exponent < 0 ? "e-" : "e+");
      out.put(Math.abs(exponent) < 10 ? "0" : "").put(Integer.toString(Math.abs(exponent)));
    }
  }
}
