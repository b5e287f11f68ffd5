package dev.sluice.schemas.project;

import java.time.LocalDateTime;
import java.util.Optional;

/** How rows are divided by time, and for how long a period is kept after its end. */
public record Cadence(Grain every, Optional<Keep> keep) {

  /** A length of time on the calendar, such as 90 days. */
  public record Keep(int amount, Grain unit) {
    @Override
    public String toString() {
      return amount + " " + unit.label() + (amount == 1 ? "" : "s");
    }
  }

  /** Returns the start of the oldest period that is still kept, unless all are. */
  public Optional<LocalDateTime> oldest(LocalDateTime now) {
    return keep.map(length -> every.start(now.minus(length.amount, length.unit.unit())));
  }

  @Override
  public String toString() {
    return "every " + every.label() + keep.map(length -> ", kept for " + length).orElse("");
  }
}
