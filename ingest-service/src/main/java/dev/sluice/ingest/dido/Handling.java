package dev.sluice.ingest.dido;

import dev.sluice.schemas.project.Setting;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The sections of a delivery file that cover all files of one supplier. */
record Handling(
    boolean header,
    Map<String, Setting> select,
    Optional<Setting> strip,
    Map<String, Setting> rename,
    Optional<Setting> statistics) {
  static final List<String> SECTIONS =
      List.of("HEADERS", "SELECT", "STRIP_SPACE", "RENAME_DATA", "STATISTICS");

  static Handling read(Keys file, String supplier) {
    Function<String, Optional<Setting>> section =
        name ->
            Optional.ofNullable(file.entries(name).get(supplier)).filter(value -> !value.isBlank());
    return new Handling(
        section.apply("HEADERS").map(Setting::flag).orElse(false),
        section.apply("SELECT").map(Keys::entriesOf).orElse(Map.of()),
        section.apply("STRIP_SPACE"),
        section.apply("RENAME_DATA").map(Keys::entriesOf).orElse(Map.of()),
        section.apply("STATISTICS"));
  }
}
