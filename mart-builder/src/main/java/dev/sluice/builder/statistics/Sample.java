package dev.sluice.builder.statistics;

import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;

/** A uniform random sample of numbers, which holds all of them for as long as they fit. */
final class Sample {
  private final int capacity;
  private final SplittableRandom random;
  private double[] numbers = new double[16];
  private int size;

  /** Each number is in the sample with a chance of one in 2^halvings. */
  private int halvings;

  /** So many numbers pass before the next is taken. */
  private long gap;

  Sample(int capacity, long seed) {
    this.capacity = capacity;
    this.random = new SplittableRandom(seed);
  }

  void add(double number, long times) {
    long left = times;
    while (left > gap) {
      left -= gap + 1;
      take(number);
      drawGap();
    }
    gap -= left;
  }

  boolean complete() {
    return halvings == 0;
  }

  Optional<Double> median() {
    Arrays.sort(numbers, 0, size);
    return size == 0
        ? Optional.empty()
        : Optional.of(numbers[(size - 1) / 2] / 2 + numbers[size / 2] / 2);
  }

  void write(ByteWriter out) {
    out.put(halvings).putVarint(size);
    for (int i = 0; i < size; i++) {
      out.putLong(Double.doubleToLongBits(numbers[i]));
    }
  }

  /** Adds what {@link #write} wrote. */
  void add(ByteReader in) {
    int otherHalvings = in.readByte();
    while (halvings < otherHalvings) {
      halve();
    }
    for (int left = in.readVarint32(); left > 0; left--) {
      double number = Double.longBitsToDouble(in.readLong());
      if (random.nextLong(1L << (halvings - otherHalvings)) == 0) {
        take(number);
      }
    }
    drawGap();
  }

  private void take(double number) {
    if (size == numbers.length) {
      numbers = Arrays.copyOf(numbers, size * 2);
    }
    numbers[size++] = number;
    if (size > capacity) {
      halve();
    }
  }

  private void halve() {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      numbers[kept] = numbers[i];
      kept += random.nextInt() & 1;
    }
    size = kept;
    halvings++;
  }

  /** The gaps between chance events have a geometric distribution. */
  private void drawGap() {
    gap =
        complete()
            ? 0
            : (long) (Math.log(1 - random.nextDouble()) / Math.log1p(-Math.scalb(1.0, -halvings)));
  }
}
