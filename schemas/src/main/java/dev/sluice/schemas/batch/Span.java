package dev.sluice.schemas.batch;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * A stretch of a stream, with one batch for each dataset that it touches. They are committed
 * together with the position, and the first one's id is the span's.
 *
 * @param after the span that this one continues. One without opens the stream, and so fences off
 *     all earlier senders
 * @param position where the stream's source resumes afterwards, if that has changed
 */
public record Span(
    String stream, Optional<UUID> after, Optional<String> position, List<Part> parts) {

  /** The end of one dataset's batch. */
  public record Part(UUID batch, int chunks, Remarks remarks) {}

  /**
   * What a part says beside its rows.
   *
   * @param unsent the rows that the sender left out, as repeated or filtered
   * @param ignored how many rows had each field that is no column
   * @param replayedUpTo the serial number of the last rejected row that the part runs again
   */
  public record Remarks(
      List<Cut> cuts, Counts unsent, Map<String, Long> ignored, Optional<Long> replayedUpTo) {}

  public UUID id() {
    return parts.get(0).batch();
  }
}
