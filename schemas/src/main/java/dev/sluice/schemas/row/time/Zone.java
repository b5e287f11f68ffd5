package dev.sluice.schemas.row.time;

import dev.sluice.schemas.project.Micros;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Moves times between a time zone's clocks and UTC, as Postgres does and without allocating. */
public final class Zone {
  private static final Map<ZoneId, Zone> KNOWN = new ConcurrentHashMap<>();
  private static final long TABLE_END = Micros.of(Instant.parse("2100-01-01T00:00:00Z"));

  private final ZoneId id;
  private final ZoneRules rules;

  // Each offset with its start, in UTC and on its own clock. Going by the latter, a time that is
  // skipped takes the earlier offset and one that is repeated takes the later, as in Postgres.
  private final long[] offsets;
  private final long[] utcStarts;
  private final long[] localStarts;

  private Zone(ZoneId id) {
    this.id = id;
    rules = id.getRules();
    Instant beginning = Micros.toInstant(Micros.ALWAYS);
    List<ZoneOffsetTransition> changes = new ArrayList<>();
    for (ZoneOffsetTransition change = rules.nextTransition(beginning);
        change != null && Micros.of(change.getInstant()) < TABLE_END;
        change = rules.nextTransition(change.getInstant())) {
      changes.add(change);
    }
    offsets = new long[changes.size() + 1];
    utcStarts = new long[changes.size()];
    localStarts = new long[changes.size()];
    offsets[0] = micros(rules.getOffset(beginning));
    for (int i = 0; i < changes.size(); i++) {
      offsets[i + 1] = micros(changes.get(i).getOffsetAfter());
      utcStarts[i] = Micros.of(changes.get(i).getInstant());
      localStarts[i] = utcStarts[i] + offsets[i + 1];
    }
  }

  public static Zone of(ZoneId id) {
    return KNOWN.computeIfAbsent(id, Zone::new);
  }

  public long toUtc(long localMicros) {
    if (localMicros < TABLE_END) {
      return localMicros - offset(localStarts, localMicros);
    }
    LocalDateTime local = LocalDateTime.ofInstant(Micros.toInstant(localMicros), ZoneOffset.UTC);
    return Micros.of(local.atZone(id).withLaterOffsetAtOverlap().toInstant());
  }

  public long toLocal(long utcMicros) {
    return utcMicros
        + (utcMicros < TABLE_END
            ? offset(utcStarts, utcMicros)
            : micros(rules.getOffset(Micros.toInstant(utcMicros))));
  }

  /** Returns whether the zone's clocks have always had this offset. */
  public boolean isAlways(long offsetMicros) {
    return offsets.length == 1 && offsets[0] == offsetMicros;
  }

  private long offset(long[] starts, long micros) {
    int found = Arrays.binarySearch(starts, micros);
    return offsets[found >= 0 ? found + 1 : -found - 1];
  }

  private static long micros(ZoneOffset offset) {
    return offset.getTotalSeconds() * Moment.MICROS_PER_SECOND;
  }
}
