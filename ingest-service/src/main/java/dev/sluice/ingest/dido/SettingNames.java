package dev.sluice.ingest.dido;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.Optional;

/** Where a DiDo project has the settings that a load's messages name. */
final class SettingNames {
  private static final Map<String, String> IN_DIDO =
      Map.of(
          "read.encoding", "the delivery's data_encoding",
          "read.delimiter", "the delivery's delimiter",
          "read.header", "the supplier's entry under HEADERS",
          "read.fields", "the delivery's header_file",
          "read.max_errors", "max_errors under LIMITS",
          "read.decimal", "'Bronbestand decimaal' in the meta file",
          "read.select", "SELECT",
          "'from'", "kolomnaam in the schema file");

  private SettingNames() {}

  /** Returns a line that translates the settings in a message, if it names any. */
  static Optional<String> legend(String message) {
    return Optional.of(
            IN_DIDO.entrySet().stream()
                .filter(name -> message.contains(name.getKey()))
                .map(name -> name.getKey() + " is " + name.getValue())
                .sorted()
                .collect(joining("; ")))
        .filter(names -> !names.isEmpty())
        .map(names -> "  In a DiDo project, " + names);
  }
}
