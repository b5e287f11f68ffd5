package dev.sluice.cli.correction;

import java.util.Locale;

/** The kinds of dataset that the model covers. All have the same columns. */
public enum Shape {
  TABLES("mode: replace, mutation_key: id"),
  CHANGES("mode: mutation, mutation_key: id, instruction: op"),
  DATED_CHANGES("mode: mutation, mutation_key: id, instruction: op, time: day"),
  LISTS("mode: replace"),
  FACTS("mode: append"),
  DATED_FACTS("mode: append, time: day");

  private final String settings;

  Shape(String settings) {
    this.settings = settings;
  }

  public String dataset() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean mutates() {
    return this == CHANGES || this == DATED_CHANGES;
  }

  boolean appends() {
    return this == FACTS || this == DATED_FACTS;
  }

  boolean dated() {
    return this == DATED_CHANGES || this == DATED_FACTS;
  }

  /** Returns the dataset's line of {@code sluice.yaml}. Lenient settings mend every bad cell. */
  String yaml(boolean lenient) {
    String number = lenient ? "{type: integer, rewrite: {'^x': ''}}" : "integer";
    return "  %s: {%s, read: {max_errors: 1000000}, columns: {id: %s, label: text, amount: %s, day: date}}\n"
        .formatted(dataset(), settings, number, number);
  }
}
