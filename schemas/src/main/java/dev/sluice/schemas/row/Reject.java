package dev.sluice.schemas.row;

import dev.sluice.schemas.error.RejectCode;
import java.util.Optional;

/**
 * A bad row, or with {@link RejectCode#WARNING} a doubtful one.
 *
 * @param line where the row starts in its file or request, from 1, or its offset in a topic
 * @param message names the value and the setting that would mend it
 * @param raw the record as its file spelled it
 * @param received present if the row came from a stream
 */
public record Reject(
    long line,
    Optional<String> column,
    RejectCode code,
    String message,
    String raw,
    Optional<Received> received) {

  /** Where a stream's row came from, and when. */
  public record Received(String origin, long time) {}

  /** A bad row of a delivery. */
  public Reject(long line, Optional<String> column, RejectCode code, String message, String raw) {
    this(line, column, code, message, raw, Optional.empty());
  }
}
