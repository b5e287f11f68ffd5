package dev.sluice.builder.sequence;

import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Trailer;
import java.util.Optional;

/**
 * How far an open batch has come.
 *
 * @param good the number of rows that could be converted
 * @param complete false once a bad row had no readable key
 * @param stagedBytes in all key partitions together
 * @param beganAt the time of its first record, in milliseconds
 * @param heardAt the time of its last record, in milliseconds
 * @param trailer present once it has ended
 */
record Progress(
    int chunks,
    long good,
    long rejected,
    long warnings,
    boolean complete,
    long stagedBytes,
    long beganAt,
    long heardAt,
    Optional<Trailer> trailer) {

  static Progress begin(long now) {
    return new Progress(0, 0, 0, 0, true, 0, now, now, Optional.empty());
  }

  Progress end(Trailer end, long now) {
    return new Progress(
        chunks, good, rejected, warnings, complete, stagedBytes, beganAt, now, Optional.of(end));
  }

  Counts counts() {
    long filtered = trailer.map(Trailer::filtered).orElse(0L);
    return new Counts(sent() + filtered, 0, 0, 0, 0, filtered, rejected);
  }

  long sent() {
    return good + rejected;
  }

  boolean partial() {
    return trailer.filter(Trailer::partial).isPresent();
  }
}
