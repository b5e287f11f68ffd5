package dev.sluice.ingest.dido;

import dev.sluice.schemas.project.Period;
import dev.sluice.schemas.project.Setting;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;

/**
 * One delivery of a DiDo project.
 *
 * @param key as in {@code delivery_2024-Q1}
 * @param origin the keys of its entry in {@code sluice.yaml} that say where it comes from
 * @param file its data file, unless it comes from a table or a service
 */
record DidoDelivery(
    String key,
    Setting place,
    Period period,
    Optional<LocalDate> receivedOn,
    Map<String, Object> origin,
    Optional<String> file,
    Optional<String> headerFile,
    String encoding,
    String delimiter,
    boolean checked,
    Optional<Mutation> mutation) {

  /**
   * What a delivery of mutations adds.
   *
   * @param validFrom the day on which its versions start, if its file's name tells
   */
  record Mutation(String key, Optional<String> instruction, Optional<LocalDate> validFrom) {}

  /** Tells whether a service lists its files, each with a period of its own. */
  boolean listedByService() {
    return origin.containsKey("api");
  }

  /** Mutations need the names of their fields, so without a header sheet they have a header. */
  boolean hasHeader(Handling handling) {
    return !origin.containsKey("table")
        && (handling.header()
            || (mutation.flatMap(Mutation::instruction).isPresent() && headerFile.isEmpty()));
  }
}
