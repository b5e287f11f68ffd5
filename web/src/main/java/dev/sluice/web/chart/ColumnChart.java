package dev.sluice.web.chart;

import dev.sluice.catalog.statistics.ColumnStatistics;
import dev.sluice.catalog.statistics.ColumnStatistics.Frequency;
import dev.sluice.catalog.statistics.Profile;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** One column's statistics: of a delivery and, second, of the one before if that has any. */
public record ColumnChart(String column, List<ColumnStatistics> sides) {
  private static final int VALUES_SHOWN = 6;

  /** How often a value occurs on each side, in percent of the longest bar. */
  public record Bar(String value, List<Long> counts, List<Double> lengths) {}

  /** The least value, one deviation around the mean, the median and the greatest, in percent. */
  public record Spread(double min, double low, double median, double high, double max) {}

  public static List<ColumnChart> of(List<Profile> profiles) {
    return profiles.stream()
        .limit(1)
        .flatMap(profile -> profile.columns().keySet().stream())
        .map(
            column ->
                new ColumnChart(
                    column,
                    profiles.stream()
                        .flatMap(profile -> Stream.ofNullable(profile.columns().get(column)))
                        .toList()))
        .toList();
  }

  /** Returns the most frequent values, unless they are too many or none repeats. */
  public List<Bar> bars() {
    Map<String, Long> most = new LinkedHashMap<>();
    sides.forEach(
        side ->
            side.frequencies()
                .forEach(value -> most.merge(value.value(), value.count(), Math::max)));
    long longest = most.values().stream().reduce(0L, Math::max);
    if (longest < 2
        || sides.stream().anyMatch(side -> side.count() > 0 && side.frequencies().isEmpty())) {
      return List.of();
    }
    return most.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(VALUES_SHOWN)
        .map(Map.Entry::getKey)
        .map(
            value -> {
              List<Long> counts =
                  sides.stream()
                      .map(
                          side ->
                              side.frequencies().stream()
                                  .filter(each -> each.value().equals(value))
                                  .mapToLong(Frequency::count)
                                  .sum())
                      .toList();
              return new Bar(
                  value,
                  counts,
                  counts.stream()
                      .map(count -> Axis.percent((double) count, 0, (double) longest))
                      .toList());
            })
        .toList();
  }

  /** Returns each side's spread on a common scale, for a column of numbers. */
  public List<Spread> spreads() {
    if (sides.stream().anyMatch(side -> side.mean().isEmpty() || side.median().isEmpty())) {
      return List.of();
    }
    DoubleSummaryStatistics ends =
        sides.stream()
            .flatMap(side -> Stream.of(side.min(), side.max()))
            .mapToDouble(ColumnChart::number)
            .summaryStatistics();
    return sides.stream()
        .map(
            side -> {
              double min = number(side.min());
              double max = number(side.max());
              double deviation = side.standardDeviation().orElse(0d);
              double mean = side.mean().orElseThrow();
              double[] at =
                  DoubleStream.of(
                          min,
                          Math.max(min, mean - deviation),
                          side.median().orElseThrow(),
                          Math.min(max, mean + deviation),
                          max)
                      .map(value -> Axis.percent(value, ends.getMin(), ends.getMax()))
                      .toArray();
              return new Spread(at[0], at[1], at[2], at[3], at[4]);
            })
        .toList();
  }

  /** A number of hundreds of digits is stored cut short. */
  private static double number(Optional<String> text) {
    return Double.parseDouble(text.orElseThrow().replace("…", ""));
  }
}
