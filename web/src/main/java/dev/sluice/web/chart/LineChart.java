package dev.sluice.web.chart;

import static java.util.stream.Collectors.joining;

import dev.sluice.web.table.Series;
import java.util.DoubleSummaryStatistics;

/** A series that has points, placed in a square of 100 by 100. */
public record LineChart(Series series, Axis axis) {
  private static final double LARGEST = 1e300;

  public static LineChart of(Series series) {
    DoubleSummaryStatistics values =
        series.points().stream().mapToDouble(LineChart::value).summaryStatistics();
    return new LineChart(series, Axis.covering(values.getMin(), values.getMax()));
  }

  public Series.Point first() {
    return series.points().get(0);
  }

  public Series.Point last() {
    return series.points().get(series.points().size() - 1);
  }

  public double x(Series.Point point) {
    return Axis.percent(point.epochSeconds(), first().epochSeconds(), last().epochSeconds());
  }

  public double y(Series.Point point) {
    return axis.fromTop(value(point));
  }

  public String line() {
    return series.points().stream().map(point -> x(point) + "," + y(point)).collect(joining(" "));
  }

  /** Returns the outline of the area between the line and zero. */
  public String area() {
    return x(first())
        + ","
        + axis.fromTop(0)
        + " "
        + line()
        + " "
        + x(last())
        + ","
        + axis.fromTop(0);
  }

  private static double value(Series.Point point) {
    return Math.max(-LARGEST, Math.min(LARGEST, point.value().doubleValue()));
  }
}
