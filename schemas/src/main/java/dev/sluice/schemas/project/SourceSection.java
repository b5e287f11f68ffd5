package dev.sluice.schemas.project;

import java.util.List;
import java.util.Map;
import java.util.regex.PatternSyntaxException;

/** Reads one entry under {@code sources}. */
final class SourceSection {
  private static final List<String> KINDS = List.of("cdc", "debezium_topics", "singer");
  private static final List<String> KEYS =
      List.of("cdc", "debezium_topics", "singer", "prefix", "password", "tables", "schedule");

  private SourceSection() {}

  static SourceSettings read(String name, Setting setting) {
    setting.locate(() -> NameRules.source(name));
    Section section = new Section(setting, KEYS);
    List<String> kinds = KINDS.stream().filter(kind -> section.find(kind).isPresent()).toList();
    if (kinds.size() != 1) {
      throw setting.error("A source takes exactly one of the keys " + String.join(", ", KINDS));
    }
    String kind = kinds.get(0);
    Map.of("password", "cdc", "tables", "cdc", "schedule", "singer")
        .forEach(
            (key, owner) -> {
              if (!kind.equals(owner) && section.find(key).isPresent()) {
                throw section.require(key).error("Only a " + owner + " source takes this key");
              }
            });
    String prefix = section.find("prefix").map(text -> text.as(NameRules::prefix)).orElse("");
    Setting value = section.require(kind);
    return switch (kind) {
      case "cdc" ->
          new SourceSettings.Cdc(
              name,
              prefix,
              ProjectFolder.postgresUrl(value),
              section.find("password").map(Setting::text),
              section.texts("tables"));
      case "singer" ->
          new SourceSettings.Singer(
              name,
              prefix,
              section.texts(kind),
              section.find("schedule").map(SourceSection::schedule));
      default -> new SourceSettings.DebeziumTopics(name, prefix, topics(value));
    };
  }

  private static String topics(Setting setting) {
    try {
      return java.util.regex.Pattern.compile(setting.nonEmptyText()).pattern();
    } catch (PatternSyntaxException e) {
      throw setting.invalid("it is no regular expression: " + e.getDescription());
    }
  }

  private static String schedule(Setting setting) {
    var unused = setting.as(Schedule::new);
    return setting.text();
  }
}
