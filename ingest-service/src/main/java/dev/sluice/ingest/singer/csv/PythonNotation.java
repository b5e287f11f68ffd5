package dev.sluice.ingest.singer.csv;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;

/** Spells booleans and lists as the readers of the original's files expect them. */
final class PythonNotation {
  private PythonNotation() {}

  static String of(JsonNode value) {
    return switch (value.getNodeType()) {
      case NULL -> "None";
      case BOOLEAN -> value.asBoolean() ? "True" : "False";
      case STRING -> quote(value.asText());
      case ARRAY -> value.valueStream().map(PythonNotation::of).collect(joining(", ", "[", "]"));
      case OBJECT ->
          value
              .propertyStream()
              .map(member -> quote(member.getKey()) + ": " + of(member.getValue()))
              .collect(joining(", ", "{", "}"));
      default -> value.asText();
    };
  }

  private static String quote(String text) {
    char quote = text.contains("'") && !text.contains("\"") ? '"' : '\'';
    StringBuilder quoted = new StringBuilder().append(quote);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int named = "\n\r\t".indexOf(c);
      if (c == quote || c == '\\' || named >= 0) {
        quoted.append('\\').append(named >= 0 ? "nrt".charAt(named) : c);
      } else if (Character.isISOControl(c)) {
        quoted.append("\\x%02x".formatted((int) c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append(quote).toString();
  }
}
