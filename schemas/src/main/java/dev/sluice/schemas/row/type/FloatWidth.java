package dev.sluice.schemas.row.type;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/**
 * The two sizes of floating-point number. A {@code real} is passed as the double that equals it.
 */
enum FloatWidth {
  REAL(6, Float.MIN_NORMAL, 0x1p24),
  DOUBLE(15, Double.MIN_NORMAL, 0x1p53);

  /** So many digits always survive, and Postgres prints so many before it turns to an exponent. */
  final int safeDigits;

  private final double minNormal;
  private final double firstSparseInteger;

  FloatWidth(int safeDigits, double minNormal, double firstSparseInteger) {
    this.safeDigits = safeDigits;
    this.minNormal = minNormal;
    this.firstSparseInteger = firstSparseInteger;
  }

  double nearest(String number) {
    return this == REAL
        ? NumberInput.parseFloat(number, true)
        : NumberInput.parseDouble(number, true);
  }

  /** Returns the digits that Postgres prints for a positive value. */
  BigDecimal shortest(double value) {
    BigDecimal digits =
        new BigDecimal(
                this == REAL
                    ? NumberOutput.toString((float) value, true)
                    : NumberOutput.toString(value, true))
            .stripTrailingZeros();
    if (value >= minNormal && value < firstSparseInteger) {
      return digits;
    }
    // Out here Java differs: it keeps two digits where one would do, and it may pick a number that
    // lies exactly between two values, as 1e23 does.
    BigDecimal exact = new BigDecimal(value);
    BigDecimal half = new BigDecimal("0.5");
    double below = this == REAL ? Math.nextDown((float) value) : Math.nextDown(value);
    double stepUp = this == REAL ? Math.ulp((float) value) : Math.ulp(value);
    BigDecimal low = exact.add(new BigDecimal(below)).multiply(half);
    BigDecimal high = exact.add(new BigDecimal(stepUp).multiply(half));
    for (int precision = Math.max(1, digits.precision() - 1); ; precision++) {
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        BigDecimal candidate = exact.round(new MathContext(precision, mode));
        if (candidate.compareTo(low) > 0 && candidate.compareTo(high) < 0) {
          return candidate.stripTrailingZeros();
        }
      }
    }
  }
}
