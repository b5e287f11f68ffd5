package dev.sluice.schemas.batch;

import dev.sluice.schemas.project.DeliveryEntry;
import dev.sluice.schemas.project.Period;
import java.util.List;
import java.util.Optional;

/** A delivery as it is offered: what it is known by, and what its sender permits. */
public record Offer(String fileName, Optional<Period> period, List<Permit> permits) {

  /** What a delivery may do that would otherwise refuse or skip it. */
  public enum Permit {
    /** Take the place of a known delivery that has other content. */
    REPLACE,
    /** Be empty, or delete more than {@code max_deletes}. */
    DELETES,
    /** Repeat, in {@code append} mode, the content of a delivery of another name. */
    DUPLICATE,
    /** Bring back content that was undone or replaced. */
    RETURN;

    /** Returns what an entry of the project permits its deliveries. */
    public static List<Permit> of(DeliveryEntry entry) {
      return entry.replace() ? List.of(REPLACE) : List.of();
    }
  }

  /** Returns what {@code _delivery} will hold. */
  public String name() {
    return period.map(Period::name).orElse(fileName);
  }

  public String identity() {
    return period.map(known -> "period " + known.identity()).orElse("file " + fileName);
  }

  public boolean may(Permit permit) {
    return permits.contains(permit);
  }
}
