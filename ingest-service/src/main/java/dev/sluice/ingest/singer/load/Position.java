package dev.sluice.ingest.singer.load;

import java.util.Map;
import java.util.Optional;

/**
 * What is committed with each span.
 *
 * @param state the tap's last state that the rows so far cover
 * @param versions by dataset
 */
record Position(Optional<String> state, Map<String, Versions.Stored> versions) {
  static final Position START = new Position(Optional.empty(), Map.of());
}
