package dev.sluice.ingest.cdc;

import dev.sluice.schemas.codec.Json;
import java.util.Map;
import java.util.Optional;

/**
 * How far a source has been mirrored. As JSON, this is its stream's position.
 *
 * @param log the end of the last transaction
 * @param time of the last change, which no later one is dated before
 * @param checked the last mark in the log at which all of the source's tables were mirrored
 * @param tables the fingerprint that each dataset's table had when it was last known to be mirrored
 */
record Position(long log, long time, long checked, Map<String, String> tables) {
  static Optional<Position> parse(Optional<String> json) {
    return json.map(text -> Json.read(text, Position.class));
  }
}
