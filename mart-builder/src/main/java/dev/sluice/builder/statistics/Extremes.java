package dev.sluice.builder.statistics;

import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The least and the greatest of some values. */
final class Extremes {
  /** Numbers that are this close are compared by their digits. */
  private static final double ROUNDING = 1e-15;

  private final Scale scale;
  private final ByteWriter min = new ByteWriter();
  private final ByteWriter max = new ByteWriter();
  private double minNumber = Double.NaN;
  private double maxNumber = Double.NaN;

  Extremes(Scale scale) {
    this.scale = scale;
  }

  /** Takes a value, and with it its number, or NaN if it is none. */
  void add(byte[] cell, int from, int to, double number) {
    if (scale == Scale.UNORDERED) {
      return;
    }
    if (min.size() == 0 || compare(cell, from, to, number, min, minNumber) < 0) {
      min.truncate(0);
      min.put(cell, from, to);
      minNumber = number;
    }
    if (max.size() == 0 || compare(cell, from, to, number, max, maxNumber) > 0) {
      max.truncate(0);
      max.put(cell, from, to);
      maxNumber = number;
    }
  }

  Optional<byte[]> min() {
    return Optional.of(min.toArray()).filter(value -> value.length > 0);
  }

  Optional<byte[]> max() {
    return Optional.of(max.toArray()).filter(value -> value.length > 0);
  }

  void write(ByteWriter out) {
    out.putSized(min.toArray()).putSized(max.toArray());
  }

  /** Adds what {@link #write} wrote. */
  void add(ByteReader in) {
    for (byte[] value : List.of(in.readSized(), in.readSized())) {
      if (value.length > 0) {
        add(
            value,
            0,
            value.length,
            scale == Scale.NUMBER ? Scale.number(value, 0, value.length) : Double.NaN);
      }
    }
  }

  private int compare(
      byte[] cell, int from, int to, double number, ByteWriter bound, double boundNumber) {
    if (Math.abs(number - boundNumber) > Math.abs(number) * ROUNDING) {
      return number < boundNumber ? -1 : 1;
    }
    return scale == Scale.NUMBER && Arrays.equals(cell, from, to, bound.array(), 0, bound.size())
        ? 0
        : scale.compare(cell, from, to, bound.array(), bound.size());
  }
}
