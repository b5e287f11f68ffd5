package dev.sluice.schemas.batch;

import java.util.List;
import java.util.Optional;
import dev.sluice.schemas.project.Period;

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
    RETURN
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
