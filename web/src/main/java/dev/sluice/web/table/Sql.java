package dev.sluice.web.table;

import java.util.List;
import java.util.stream.Stream;

/** A part of a statement, and the values of its parameters. */
record Sql(String text, List<Object> parameters) {
  static Sql of(String text, Object... parameters) {
    return new Sql(text, List.of(parameters));
  }

  Sql plus(String more, Object... values) {
    return new Sql(text + more, Stream.concat(parameters.stream(), Stream.of(values)).toList());
  }
}
