package dev.sluice.builder.statistics;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;

/** What is known of values that are too many to count one by one, in bounded memory. */
final class Sketch {
  /** 2^13 bytes give the number of distinct values with a standard error of 0.9%. */
  private static final int DISTINCT_BITS = 13;

  final UltraLogLog distinct = UltraLogLog.create(DISTINCT_BITS);
  final Moments moments = new Moments();
  final Extremes extremes;
  final Sample sample;
  private final boolean numbers;

  Sketch(Scale scale, Sample sample) {
    this.sample = sample;
    extremes = new Extremes(scale);
    numbers = scale == Scale.NUMBER;
  }

  void add(byte[] cell, int from, int to, long hash, long times) {
    distinct.add(hash);
    double number = Double.NaN;
    if (numbers) {
      number = Scale.number(cell, from, to);
      moments.add(number, times);
      sample.add(number, times);
    }
    extremes.add(cell, from, to, number);
  }

  void write(ByteWriter out) {
    out.putSized(distinct.getState());
    moments.write(out);
    sample.write(out);
    extremes.write(out);
  }

  /** Adds what {@link #write} wrote. */
  void add(ByteReader in) {
    distinct.add(UltraLogLog.wrap(in.readSized()));
    moments.add(in);
    sample.add(in);
    extremes.add(in);
  }
}
