package dev.sluice.schemas.project;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.row.type.Excerpt;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** A cron expression: five fields, six with the seconds in front, or a name such as @hourly. */
public final class Schedule {
  private final ExecutionTime times;

  /** Throws {@link ConfigurationException} if it is no such expression, or never comes. */
  public Schedule(String expression) {
    CronType type =
        expression.strip().split("\\s+", -1).length == 5 ? CronType.UNIX : CronType.SPRING53;
    String reason = "that time never comes";
    try {
      times =
          ExecutionTime.forCron(
              new CronParser(CronDefinitionBuilder.instanceDefinitionFor(type)).parse(expression));
      if (times.nextExecution(ZonedDateTime.now(ZoneOffset.UTC)).isPresent()) {
        return;
      }
    } catch (IllegalArgumentException e) {
      reason = "write the minute, hour, day, month and weekday as cron does, such as \"0 * * * *\"";
    }
    throw new ConfigurationException(
        "Cannot use the schedule " + Excerpt.of(expression) + ": " + reason);
  }

  /** Returns its first time after a moment. */
  public Instant next(Instant after, ZoneId zone) {
    return times
        .nextExecution(after.atZone(zone).withNano(0))
        .map(ZonedDateTime::toInstant)
        .orElse(Instant.MAX);
  }
}
