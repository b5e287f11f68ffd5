package dev.sluice.schemas.project;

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
    Column column =
        new Column(
            name,
            section.require("type").as(ColumnType::parse),
            texts(section, "from"),
            section.text("format"),
            section.flag("optional", false),
            section.flag("track", true),
            section.find("was").map(was -> was.as(NameRules::column)),
            new Column.Cleaning(
                section.flag("strip", true),
                section.textEntries("rename"),
                section.textEntries("rewrite")),
            new Column.Rules(
                section.flag("required", false),
                section.text("min"),
                section.text("max"),
                texts(section, "values"),
                section.text("pattern"),
                section.flag("warn", false)));
    return column;
  }

  private static List<String> texts(Section section, String key) {
    Optional<Setting> list = section.find(key);
    if (list.isPresent() && list.get().items().isEmpty()) {
      throw list.get().error("The list is empty; fill it or remove the key");
    }
    return list.map(Setting::texts).orElse(List.of());
  }
}
