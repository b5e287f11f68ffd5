package dev.sluice.schemas.row.type;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.ColumnType;
import java.util.Optional;

/** Converts to {@code numeric} and {@code numeric(p,s)}. */
final class NumericConverter extends NumberConverter {
  private static final int MAX_WHOLE_DIGITS = 131_072;
  private static final int MAX_SCALE = 16_383;

  private final ColumnType type;
  private final boolean sized;
  private final boolean key;

  NumericConverter(ColumnType type, boolean pointIsDecimal, boolean key) {
    super(pointIsDecimal);
    this.type = type;
    this.sized = type.precision() > 0;
    this.key = key;
  }

  @Override
  public void convert(byte[] in, int from, int to, ByteWriter out) {
    Optional<String> special = NumberSpelling.special(in, from, to);
    if (special.isPresent()) {
      if (sized && !special.get().equals("NaN")) {
        throw new BadValueException("it is infinite, which only a plain numeric can be");
      }
      out.put(special.get());
      return;
    }
    number.read(in, from, to, pointIsDecimal);
    int scale = sized ? type.scale() : key ? number.significantScale() : number.scale();
    int maxWholeDigits = sized ? type.precision() - scale : MAX_WHOLE_DIGITS;
    if (number.wholeDigits() > maxWholeDigits) {
      throw tooMany(maxWholeDigits, "digits before the decimal sign");
    }
    if (number.significantScale() > scale || scale > MAX_SCALE) {
      throw tooMany(Math.min(scale, MAX_SCALE), "decimals");
    }
    number.write(scale, out);
  }

  private BadValueException tooMany(int limit, String what) {
    return new BadValueException(
        "it has more than " + limit + " " + what + (sized ? "; a wider type would keep them" : ""));
  }
}
