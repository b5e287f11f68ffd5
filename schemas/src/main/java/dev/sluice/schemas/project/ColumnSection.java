package dev.sluice.schemas.project;

import dev.sluice.schemas.row.Normalizer;
import java.time.ZoneId;
import java.util.List;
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
          "pattern",
          "warn",
          "strip",
          "rename",
          "rewrite",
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
                section.textEntries("rename"),
                section.textEntries("rewrite")),
            new Column.Rules(
                section.flag("required", false),
                section.text("min"),
                section.text("max"),
                section.texts("values"),
                section.text("pattern"),
                section.flag("warn", false)));
    return setting.locate(
        () -> {
          Normalizer.validate(column, zone);
          return column;
        });
  }
}
