package dev.sluice.schemas.row;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Spells fields as one CSV record, with quotes only where they are needed. */
public final class DelimitedText {
  private DelimitedText() {}

  public static String join(List<String> fields, String delimiter) {
    return fields.stream().map(field -> quote(field, delimiter)).collect(joining(delimiter));
  }

  private static String quote(String field, String delimiter) {
    boolean plain =
        !field.contains(delimiter)
            && !field.equals("\\.")
            && field.chars().noneMatch(c -> c == '"' || c == '\n' || c == '\r');
    return plain ? field : '"' + field.replace("\"", "\"\"") + '"';
  }
}
