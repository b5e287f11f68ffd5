package dev.sluice.builder.verify;

import java.util.List;

/**
 * What {@code verify} found about one object.
 *
 * @param name that of the dataset or mart
 * @param details what differs, with examples, or why nothing could be compared
 */
public record Finding(Subject subject, String name, Outcome outcome, List<String> details) {
  /** What was checked. */
  public enum Subject {
    /** A dataset's rows and versions. */
    HISTORY,
    /** The counts of a dataset's deliveries. */
    LEDGER,
    MART
  }

  /** How the check ended. */
  public enum Outcome {
    OK,
    DIFFERS,
    NOT_COMPARABLE
  }

  static Finding of(Subject subject, String name, List<String> differences) {
    return new Finding(
        subject, name, differences.isEmpty() ? Outcome.OK : Outcome.DIFFERS, differences);
  }

  public boolean failed() {
    return outcome == Outcome.DIFFERS;
  }
}
