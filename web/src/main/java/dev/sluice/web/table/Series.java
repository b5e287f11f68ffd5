package dev.sluice.web.table;

import dev.sluice.catalog.Session;
import dev.sluice.web.table.Relation.Field;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A column's values over time.
 *
 * @param grain what the times were cut down to, if they were too many
 * @param combined whether a point stands for several rows
 */
public record Series(List<Point> points, Optional<String> grain, boolean combined) {
  private static final int MAX_POINTS = 400;
  private static final List<String> GRAINS =
      List.of("second", "minute", "hour", "day", "week", "month", "year", "century");

  /** How the rows of one time become one value. */
  public enum Aggregate {
    SUM,
    AVG,
    MIN,
    MAX;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public record Point(String time, double epochSeconds, BigDecimal value, long rows) {}

  public static Series read(
      Session session, Relation table, Field time, Field value, Aggregate aggregate) {
    String rows =
        "%1$s WHERE isfinite(%2$s) AND abs(%3$s::numeric) < 'Infinity'"
            .formatted(table.sql(), time.sql(), value.sql());
    Optional<String> grain =
        session.holds(
                "SELECT true FROM (SELECT DISTINCT %s FROM %s) times OFFSET ? LIMIT 1"
                    .formatted(time.sql(), rows),
                MAX_POINTS)
            ? session.first(
                """
            SELECT grain FROM unnest(?::text[]) WITH ORDINALITY g(grain, n),
              (SELECT extract(epoch FROM max(%1$s)) - extract(epoch FROM min(%1$s)) AS span FROM %2$s) times
            WHERE span <= extract(epoch FROM ('1 ' || grain)::interval) * ? OR grain = 'century' ORDER BY n LIMIT 1"""
                    .formatted(time.sql(), rows),
                row -> row.getString(1),
                GRAINS.toArray(String[]::new),
                MAX_POINTS)
            : Optional.empty();
    String moment =
        grain
            .map(unit -> "date_trunc('%s', %s)::%s".formatted(unit, time.sql(), time.type()))
            .orElse(time.sql());
    List<Point> points =
        session.query(
            "SELECT m::text, extract(epoch FROM m), %s(v), count(*) FROM (SELECT %s AS m, %s::numeric AS v FROM %s) cells GROUP BY m ORDER BY 2"
                .formatted(aggregate.label(), moment, value.sql(), rows),
            row ->
                new Point(
                    row.getString(1), row.getDouble(2), row.getBigDecimal(3), row.getLong(4)));
    return new Series(points, grain, points.stream().anyMatch(point -> point.rows > 1));
  }
}
