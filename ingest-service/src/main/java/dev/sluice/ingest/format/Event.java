package dev.sluice.ingest.format;

import dev.sluice.ingest.format.JsonPart.Members;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.row.Heading;
import dev.sluice.schemas.row.Reject;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The text of one event, with its envelope read.
 *
 * @param from with {@code to}, where in the text its row stands
 * @param members of the row, if they were read with the envelope
 * @param others the envelope's fields that mean nothing to Sluice
 * @param fault why it cannot be read
 */
public record Event(
    String text,
    int from,
    int to,
    @Nullable Members members,
    Optional<Instruction> instruction,
    long time,
    Optional<String> id,
    List<String> others,
    Optional<Fault> fault) {

  public record Fault(RejectCode code, String message) {}

  static Event bare(String text) {
    return whole(text, Optional.empty());
  }

  static Event bad(String text, RejectCode code, String message) {
    return whole(text, Optional.of(new Fault(code, message)));
  }

  private static Event whole(String text, Optional<Fault> fault) {
    return new Event(
        text,
        0,
        text.length(),
        null,
        Optional.empty(),
        Micros.NEVER,
        Optional.empty(),
        List.of(),
        fault);
  }

  public Heading heading(Reject.Received received, long place) {
    return new Heading(
        instruction, time, received, place, text.substring(0, from), text.substring(to));
  }
}
