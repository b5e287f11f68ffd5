package dev.sluice.catalog.statistics;

import java.util.Comparator;
import java.util.List;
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

  private static final int MAX_SHOWN_CHARS = 200;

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

  private static String shorten(String value) {
    return value.codePointCount(0, value.length()) <= MAX_SHOWN_CHARS
        ? value
        : value.substring(0, value.offsetByCodePoints(0, MAX_SHOWN_CHARS - 1)) + "…";
  }
}
