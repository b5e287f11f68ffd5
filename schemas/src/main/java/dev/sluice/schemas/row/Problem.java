package dev.sluice.schemas.row;

import dev.sluice.schemas.error.RejectCode;
import java.util.List;
import java.util.Optional;

/** One thing that is wrong with a row. */
record Problem(Optional<String> column, RejectCode code, String message) {
  Problem(String column, RejectCode code, String message) {
    this(Optional.of(column), code, message);
  }

  Reject reject(long line, String raw) {
    return new Reject(line, column, code, message, raw);
  }

  /** Returns the first of a row's problems, with the others added to its message. */
  static Problem combine(List<Problem> problems) {
    Problem first = problems.get(0);
    StringBuilder message = new StringBuilder(first.message);
    for (Problem other : problems.subList(1, problems.size())) {
      message
          .append(". Also")
          .append(other.column.map(name -> " in column '" + name + "'").orElse(""))
          .append(": ")
          .append(other.message);
    }
    return new Problem(first.column, first.code, message.toString());
  }
}
