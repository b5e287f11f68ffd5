package dev.sluice.web.chart;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A range of numbers that ends on round ones. */
public record Axis(double low, double high, List<BigDecimal> ticks) {
  private static final int PARTS = 4;

  /** Returns an axis that holds both numbers, and zero. */
  public static Axis covering(double min, double max) {
    double low = Math.min(0, min);
    double high = max <= 0 && low == 0 ? 1 : Math.max(0, max);
    double rough = high / PARTS - low / PARTS;
    int exponent = (int) Math.floor(Math.log10(rough));
    BigDecimal step =
        Stream.of(1, 2, 5, 10)
            .map(factor -> BigDecimal.valueOf(factor).scaleByPowerOfTen(exponent))
            .filter(size -> size.doubleValue() >= rough)
            .findFirst()
            .orElseThrow();
    List<BigDecimal> ticks =
        LongStream.rangeClosed(
                (long) Math.floor(low / step.doubleValue()),
                (long) Math.ceil(high / step.doubleValue()))
            .mapToObj(count -> step.multiply(BigDecimal.valueOf(count)))
            .toList();
    return new Axis(ticks.get(0).doubleValue(), ticks.get(ticks.size() - 1).doubleValue(), ticks);
  }

  /** Returns how far down from the top a number lies, from 0 to 100. */
  public double fromTop(double value) {
    return 100 - percent(value, low, high);
  }

  /** Returns where a number lies between two others, from 0 to 100. */
  public static double percent(double value, double low, double high) {
    return high > low ? Math.round((value - low) / (high - low) * 10_000) / 100d : 50;
  }
}
