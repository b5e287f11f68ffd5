package dev.sluice.schemas.project;

import dev.sluice.schemas.row.Normalizer;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads one entry under {@code columns}. */
final class ColumnSection {
  private static final List<String> KEYS =
      List.of(
          "type",
          "from",
          "format",
          "required",
          "min",
          "max",
          "values",
          "separator",
          "pattern",
          "warn",
          "strip",
          "rename",
          "rewrite",
          "chain",
          "track",
          "was",
          "optional");

  private ColumnSection() {}

  static Column read(String name, Setting setting, ZoneId zone) {
    setting.locate(() -> NameRules.column(name));
    if (setting.isBlank()) {
      throw setting.error("The column has no type; write it like '" + name + ": text'");
    }
    if (!setting.isMap()) {
      return Column.of(name, setting.as(ColumnType::parse));
    }
    Section section = new Section(setting, KEYS, List.of());
    ColumnType type = section.require("type").as(ColumnType::parse);
    return read(name, setting, type, section.texts("from"), true, true, zone);
  }

  /** Reads the settings for a source's field. All are optional, and spaces stay. */
  static Column discovered(String name, Setting setting, Discovery.Field field, ZoneId zone) {
    Optional<Setting> type =
        setting.isMap() ? new Section(setting, KEYS, List.of()).find("type") : Optional.of(setting);
    return read(
        name,
        setting.isMap() ? setting : Setting.EMPTY,
        type.map(text -> text.as(ColumnType::parse)).orElse(field.type()),
        List.of(field.name()),
        false,
        field.tracked(),
        zone);
  }

  private static Column read(
      String name,
      Setting setting,
      ColumnType type,
      List<String> from,
      boolean strip,
      boolean track,
      ZoneId zone) {
    Section section = new Section(setting, KEYS, List.of());
    boolean alwaysRequired =
        section.text("required").filter("always"::equalsIgnoreCase).isPresent();
    Column column =
        new Column(
            name,
            type,
            from,
            section.text("format"),
            section.flag("optional", false),
            section.flag("track", track),
            section.find("was").map(was -> was.as(NameRules::column)),
            new Column.Cleaning(
                section.flag("strip", strip),
                rename(section, type),
                section.textEntries("rewrite"),
                section.flag("chain", true)),
            new Column.Rules(
                alwaysRequired || section.flag("required", false),
                section.text("min"),
                section.text("max"),
                section.texts("values"),
                section.text("pattern"),
                section.flag("warn", false),
                alwaysRequired,
                section.text("separator")));
    return setting.locate(
        () -> {
          Normalizer.validate(column, zone);
          return column;
        });
  }

  /** A cell that is renamed to nothing is NULL, except in text. */
  private static Map<String, String> rename(Section section, ColumnType type) {
    Map<String, String> names = new LinkedHashMap<>();
    section
        .find("rename")
        .map(Setting::entries)
        .orElse(Map.of())
        .forEach(
            (old, value) -> {
              if (value.spellsNull() && type.kind() == ColumnType.Kind.TEXT) {
                throw value.invalid(
                    "for NULL, list the cell under read.nulls; for this very text, put quotes around it");
              }
              names.put(old, value.spellsNull() ? "" : value.text());
            });
    return Collections.unmodifiableMap(names);
  }
}
