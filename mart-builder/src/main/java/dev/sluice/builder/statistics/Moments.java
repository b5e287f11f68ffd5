package dev.sluice.builder.statistics;

import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import java.util.Optional;

/** The mean and the spread of numbers. */
final class Moments {
  private long count;

  /** Sums are taken around the first number, so that large ones do not drown their differences. */
  private double origin;

  private double sum;
  private double squares;

  void add(double number, long times) {
    if (count == 0) {
      origin = number;
    }
    double distance = number - origin;
    count += times;
    sum += distance * (double) times;
    squares += distance * distance * (double) times;
  }

  Optional<Double> mean() {
    return count == 0 ? Optional.empty() : Optional.of(origin + sum / (double) count);
  }

  Optional<Double> standardDeviation() {
    double n = (double) count;
    return count < 2
        ? Optional.empty()
        : Optional.of(Math.sqrt(Math.max(0, squares - sum * sum / n) / (n - 1)));
  }

  void write(ByteWriter out) {
    out.putVarint(count);
    for (double part : new double[] {origin, sum, squares}) {
      out.putLong(Double.doubleToLongBits(part));
    }
  }

  /** Adds what {@link #write} wrote. */
  void add(ByteReader in) {
    long otherCount = in.readVarint();
    double otherOrigin = Double.longBitsToDouble(in.readLong());
    double otherSum = Double.longBitsToDouble(in.readLong());
    double otherSquares = Double.longBitsToDouble(in.readLong());
    add(otherOrigin, otherCount);
    sum += otherSum;
    squares += otherSquares + 2 * (otherOrigin - origin) * otherSum;
  }
}
