package dev.sluice.builder.period;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.project.Grain;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.row.Timestamps;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The range partitions of one table, made as rows need them. Values are microseconds; those of a
 * type without a zone count as UTC.
 */
final class Partitions {
  private static final Logger LOG = LoggerFactory.getLogger(Partitions.class);
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd't'HHmmss").withZone(ZoneOffset.UTC);
  private static final int MAX_STEM = 46;

  private final Session session;
  private final String parent;
  private final String stem;
  private final NavigableMap<Long, Range> ranges = new TreeMap<>();

  private record Range(long start, long end, String table) {}

  /**
   * Reads the partitions that there are.
   *
   * @param name what their names begin with
   * @param type that of the column by which the parent is partitioned
   */
  Partitions(Session session, String parent, String name, String type) {
    this.session = session;
    this.parent = parent;
    this.stem = name.length() <= MAX_STEM ? name : "%.37s_%08x".formatted(name, name.hashCode());
    session
        .query(
            """
            SELECT (extract(epoch FROM bound[2]::%1$s) * 1000000)::bigint,
                   (extract(epoch FROM bound[4]::%1$s) * 1000000)::bigint, oid::regclass::text
            FROM pg_inherits JOIN pg_class ON oid = inhrelid, string_to_array(pg_get_expr(relpartbound, oid), '''') bound
            WHERE inhparent = ?::regclass"""
                .formatted(type),
            row -> new Range(row.getLong(1), row.getLong(2), row.getString(3)),
            parent)
        .forEach(range -> ranges.put(range.start, range));
  }

  private boolean cover(long value) {
    Map.Entry<Long, Range> below = ranges.floorEntry(value);
    return below != null && value < below.getValue().end;
  }

  /**
   * Makes partitions for the values, in periods of the given length if the table stays within the
   * limit, and else in longer ones, up to years.
   *
   * @param visible whether others can see the parent. A query sees the partitions that there were
   *     when it was planned, so these are then committed on their own, ahead of their rows.
   */
  void extend(long[] values, Grain every, ZoneId zone, int limit, boolean visible) {
    List<Range> added = List.of();
    for (Grain grain : EnumSet.range(every, Grain.YEAR)) {
      added.forEach(range -> ranges.remove(range.start));
      added = plan(values, grain, zone);
      if (added.isEmpty() || ranges.size() <= limit) {
        break;
      }
    }
    if (!visible) {
      added.forEach(range -> attach(session, range));
    } else if (!added.isEmpty()) {
      try (Session side = session.another()) {
        // Postgres sees no deadlock where this waits for someone who waits for the batch. The
        // batch's own commit makes these durable.
        side.execute("SET lock_timeout = '5s'; SET synchronous_commit = off");
        added.forEach(range -> attach(side, range));
      }
    }
  }

  /**
   * Drops the partitions that end by a value, whose rows have been deleted. That locks readers out,
   * so it gives way to them, and leaves what it cannot do for the next time.
   */
  void dropBefore(long value, String dataset) {
    try {
      for (Range range : ranges.values()) {
        if (range.end <= value) {
          session.atomically(() -> dropIfEmpty(range.table, dataset));
        }
      }
    } catch (PostgresException e) {
      if (e.disconnected()) {
        throw e;
      }
      LOG.debug("Could not drop an expired partition of {}: {}", parent, e.getMessage());
    }
  }

  private void dropIfEmpty(String table, String dataset) {
    session.execute("SET LOCAL lock_timeout = '200ms'");
    new Datasets(session).lock(dataset);
    if (!session.holds("SELECT EXISTS (SELECT FROM " + table + ")")) {
      session.execute("DROP TABLE " + table);
    }
  }

  private List<Range> plan(long[] values, Grain grain, ZoneId zone) {
    List<Range> added = new ArrayList<>();
    for (long value : values) {
      if (!cover(value)) {
        Range range = around(value, grain, zone);
        ranges.put(range.start, range);
        added.add(range);
      }
    }
    return added;
  }

  /** Returns the period of a value, less what its neighbours hold. */
  private Range around(long value, Grain grain, ZoneId zone) {
    ZonedDateTime time = Micros.toInstant(value).atZone(zone);
    // An hour that the clock repeats is two periods.
    ZoneId rules = grain == Grain.HOUR ? time.getOffset() : zone;
    LocalDateTime local = grain.start(time.toLocalDateTime());
    long start = Micros.of(local.atZone(rules).toInstant());
    long end =
        Micros.of(local.plus(1, grain.unit()).atZone(rules).withLaterOffsetAtOverlap().toInstant());
    Map.Entry<Long, Range> below = ranges.floorEntry(value);
    Long above = ranges.higherKey(value);
    start = below == null ? start : Math.max(start, below.getValue().end);
    return new Range(
        start,
        above == null ? end : Math.min(end, above),
        session.names().meta(stem + "_" + STAMP.format(Micros.toInstant(start))));
  }

  /** Unlike {@code CREATE TABLE ... PARTITION OF}, attaching neither blocks nor awaits readers. */
  private void attach(Session through, Range range) {
    through.execute(
        """
        CREATE TABLE %1$s (LIKE %2$s INCLUDING ALL EXCLUDING INDEXES EXCLUDING IDENTITY EXCLUDING STATISTICS);
        ALTER TABLE %2$s ATTACH PARTITION %1$s FOR VALUES FROM ('%3$s') TO ('%4$s')"""
            .formatted(
                range.table, parent, Timestamps.utc(range.start), Timestamps.utc(range.end)));
  }
}
