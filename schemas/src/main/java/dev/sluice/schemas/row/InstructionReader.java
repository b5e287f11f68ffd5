package dev.sluice.schemas.row;

import static java.util.stream.Collectors.joining;

import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.row.type.Excerpt;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what a row asks for. */
final class InstructionReader {
  private static final Optional<Instruction> DEFAULT = Optional.of(Instruction.INSERT);

  private final Layout layout;
  private final Map<String, Instruction> codes;

  /** Empty for codes that differ only in case or spaces and mean different things. */
  private final Map<String, Optional<Instruction>> looseCodes = new HashMap<>();

  InstructionReader(Map<String, Instruction> codes, Layout layout) {
    this.layout = layout;
    this.codes = codes;
    codes.forEach(
        (code, meaning) ->
            looseCodes.merge(
                loose(code), Optional.of(meaning), (a, b) -> a.equals(b) ? a : Optional.empty()));
    Instruction.WORDS.forEach(
        (word, meaning) -> looseCodes.putIfAbsent(word, Optional.of(meaning)));
  }

  Optional<Instruction> read(RawRowReader in) {
    Heading heading = in.heading();
    if (heading != null && heading.instruction().isPresent()) {
      return heading.instruction();
    }
    int cell = layout.instructionCell();
    if (cell == Layout.LACKING
        || (heading != null && (cell >= in.cells() || in.kind(cell) == CellKind.ABSENT))) {
      return DEFAULT;
    }
    String code = code(in);
    Instruction exact = codes.get(code);
    return exact != null
        ? Optional.of(exact)
        : looseCodes.getOrDefault(loose(code), Optional.empty());
  }

  /** Says why {@link #read} found none. */
  Problem problem(RawRowReader in) {
    String known =
        Stream.concat(
                codes.keySet().stream().sorted(), Stream.of("insert", "mutate", "update", "delete"))
            .collect(joining(", "));
    return new Problem(
        layout.fields().get(layout.instructionCell()),
        RejectCode.INSTRUCTION,
        "The instruction %s is none of %s; 'instructions' can give it a meaning"
            .formatted(Excerpt.of(code(in)), known));
  }

  private String code(RawRowReader in) {
    return layout.instructionCell() < in.cells() ? in.text(layout.instructionCell()) : "";
  }

  private static String loose(String code) {
    return code.replace(" ", "").replace("\u00a0", "").strip().toLowerCase(Locale.ROOT);
  }
}
