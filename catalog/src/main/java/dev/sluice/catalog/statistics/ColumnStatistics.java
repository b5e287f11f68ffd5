package dev.sluice.catalog.statistics;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What one column holds. Values are spelled as Postgres prints them.
 *
 * @param count the number of values
 * @param missing the number of rows with NULL or empty text
 * @param min present if there are values and their type has an order
 * @param mean present for numbers, if it is finite; so are the next two
 * @param standardDeviation of a sample, which takes two values
 * @param frequencies the most frequent first; empty above {@code max_categories} distinct values
 */
public record ColumnStatistics(
    long count,
    long missing,
    Optional<String> min,
    Optional<String> max,
    Optional<Double> mean,
    Optional<Double> standardDeviation,
    Optional<Double> median,
    boolean medianEstimated,
    long distinct,
    boolean distinctEstimated,
    List<Frequency> frequencies) {

  /** The names of the {@link #cells}. */
  public static final List<String> CELLS =
      List.of("count", "missing", "distinct", "min", "max", "mean", "stddev", "median");

  private static final int MAX_SHOWN_CHARS = 200;
  private static final MathContext DIGITS = new MathContext(10);
  private static final int MAX_PLAIN_SCALE = 15;

  public ColumnStatistics {
    min = min.map(ColumnStatistics::shorten);
    max = max.map(ColumnStatistics::shorten);
    mean = mean.filter(Double::isFinite);
    standardDeviation = standardDeviation.filter(Double::isFinite);
    median = median.filter(Double::isFinite);
    frequencies =
        frequencies.stream()
            .sorted(
                Comparator.comparingLong(Frequency::count)
                    .reversed()
                    .thenComparing(Frequency::value))
            .toList();
  }

  /** How often a value occurs. */
  public record Frequency(String value, long count) {
    public Frequency {
      value = shorten(value);
    }
  }

  /** Returns the figures as people read them, with ~ in front of an estimate. */
  public List<String> cells() {
    return List.of(
        whole(count),
        whole(missing),
        (distinctEstimated ? "~" : "") + whole(distinct),
        min.orElse(""),
        max.orElse(""),
        mean.map(ColumnStatistics::decimal).orElse(""),
        standardDeviation.map(ColumnStatistics::decimal).orElse(""),
        median.map(value -> (medianEstimated ? "~" : "") + decimal(value)).orElse(""));
  }

  private static String whole(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  private static String decimal(double number) {
    BigDecimal rounded = BigDecimal.valueOf(number).round(DIGITS).stripTrailingZeros();
    return Math.abs(rounded.scale()) > MAX_PLAIN_SCALE
        ? rounded.toString()
        : rounded.toPlainString();
  }

  private static String shorten(String value) {
    return value.codePointCount(0, value.length()) <= MAX_SHOWN_CHARS
        ? value
        : value.substring(0, value.offsetByCodePoints(0, MAX_SHOWN_CHARS - 1)) + "…";
  }
}
