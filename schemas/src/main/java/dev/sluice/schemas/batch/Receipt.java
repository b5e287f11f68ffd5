package dev.sluice.schemas.batch;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How a batch ended.
 *
 * @param notes why it was not done, or what else there is to say about it
 * @param delivery the id under which the ledger keeps it and its rejected rows, if it does
 */
public record Receipt(Outcome outcome, List<String> notes, Counts counts, Optional<Long> delivery) {

  /** The kinds of ending. */
  public enum Outcome {
    DONE,
    SKIPPED,
    REFUSED,
    /** Nothing of it was applied, through no fault of its content: it can be sent again. */
    LOST,
    /** Postgres refuses it, or a batch before it. It stays in Kafka, and is tried again. */
    PARKED;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Receipt done() {
    return new Receipt(Outcome.DONE, List.of(), Counts.NONE, Optional.empty());
  }

  public static Receipt skipped(String reason) {
    return because(Outcome.SKIPPED, reason);
  }

  public static Receipt refused(String cause) {
    return because(Outcome.REFUSED, cause);
  }

  public static Receipt lost(String cause) {
    return because(Outcome.LOST, cause);
  }

  public static Receipt parked(String cause) {
    return because(Outcome.PARKED, cause);
  }

  private static Receipt because(Outcome outcome, String reason) {
    return new Receipt(outcome, List.of(reason), Counts.NONE, Optional.empty());
  }
}
