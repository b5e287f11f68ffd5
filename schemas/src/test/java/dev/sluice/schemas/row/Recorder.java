package dev.sluice.schemas.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.Instruction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes down what a handler is told. Cells are joined with bars, for legibility. */
final class Recorder implements RowHandler {
  record Accepted(Instruction instruction, long timeMicros, String row) {}

  record Rejected(Reject reject, Optional<String> key) {}

  final List<Accepted> accepted = new ArrayList<>();
  final List<Rejected> rejected = new ArrayList<>();
  final List<Reject> warnings = new ArrayList<>();

  @Override
  public void accept(long line, Instruction instruction, long timeMicros, ByteWriter row) {
    accepted.add(new Accepted(instruction, timeMicros, text(row)));
  }

  @Override
  public void reject(Reject reject, Optional<ByteWriter> key) {
    rejected.add(new Rejected(reject, key.map(Recorder::text)));
  }

  @Override
  public void warn(Reject warning) {
    warnings.add(warning);
  }

  List<String> rows() {
    return accepted.stream().map(Accepted::row).toList();
  }

  private static String text(ByteWriter row) {
    return new String(row.toArray(), UTF_8).replace('\t', '|');
  }
}
