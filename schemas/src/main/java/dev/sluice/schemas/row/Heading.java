package dev.sluice.schemas.row;

import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.Instruction;
import java.util.Optional;

/**
 * What a stream says about a row, beside its cells.
 *
 * @param instruction empty if the row's own instruction field decides, or else it is an upsert
 * @param time from when the row holds, or {@link Micros#NEVER} to go by the dataset's time column
 *     and then by when it was received
 * @param place follows the origin, as in "topic orders, partition 0, offset" and 17
 * @param before with {@code after}, the text around the row's record in the event that held it
 */
public record Heading(
    Optional<Instruction> instruction,
    long time,
    Reject.Received received,
    long place,
    String before,
    String after) {

  private static final Instruction[] INSTRUCTIONS = Instruction.values();

  /** The heading of a row that is dated by its source, and has no text around it. */
  public Heading(Instruction instruction, long time, String origin, long place) {
    this(Optional.of(instruction), time, new Reject.Received(origin, time), place, "", "");
  }

  static Heading read(ByteReader in) {
    int instruction = in.readByte();
    return new Heading(
        instruction == 0 ? Optional.empty() : Optional.of(INSTRUCTIONS[instruction - 1]),
        in.readLong(),
        new Reject.Received(in.readString(), in.readLong()),
        in.readVarint(),
        in.readString(),
        in.readString());
  }

  void write(ByteWriter out) {
    out.put(instruction.map(known -> known.ordinal() + 1).orElse(0)).putLong(time);
    out.putSized(received.origin()).putLong(received.time()).putVarint(place);
    out.putSized(before).putSized(after);
  }

  /** Returns a reject of the row as one of its whole event. */
  Reject locate(Reject reject) {
    return new Reject(
        place,
        reject.column(),
        reject.code(),
        reject.message() + " (" + received.origin() + " " + place + ")",
        before + reject.raw() + after,
        Optional.of(received));
  }
}
