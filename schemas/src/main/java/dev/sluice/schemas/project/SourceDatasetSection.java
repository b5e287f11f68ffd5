package dev.sluice.schemas.project;

import static java.util.Objects.requireNonNull;

import dev.sluice.schemas.error.ConfigurationException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Applies an entry under {@code datasets} to what a source has discovered. */
final class SourceDatasetSection {
  private static final List<String> KEYS =
      List.of(
          "exclude",
          "columns",
          "mutation_key",
          "mode",
          "snapshots",
          "partition_by",
          Expectation.KEY);

  private final Discovery discovery;
  private final Section section;
  private final ZoneId zone;

  private SourceDatasetSection(Discovery discovery, Section section, ZoneId zone) {
    this.discovery = discovery;
    this.section = section;
    this.zone = zone;
  }

  /** Tells whether an entry cannot stand for a dataset by itself. */
  static boolean onlyAddsSettings(Setting entry) {
    Set<String> keys = entry.entries().keySet();
    return !keys.contains("deliveries") && !keys.containsAll(List.of("mode", "columns"));
  }

  /** Checks the entry's keys, which is all that can be checked before the source is read. */
  static Section section(Setting entry) {
    return new Section(entry, KEYS);
  }

  static Dataset read(String name, Discovery discovery, Optional<Setting> entry, ZoneId zone) {
    if (entry.isPresent() && entry.get().entries().containsKey("deliveries")) {
      throw entry
          .get()
          .error(
              "The source %s has a table of this name too; rename the dataset, or give the source a 'prefix'"
                  .formatted(discovery.source()));
    }
    Section section = section(entry.orElse(Setting.EMPTY));
    return new SourceDatasetSection(discovery, section, zone).dataset(name);
  }

  static List<String> unmatchedExclusions(Discovery discovery, Setting entry) {
    return section(entry).texts("exclude").stream()
        .filter(name -> discovery.fields().stream().noneMatch(f -> f.name().equalsIgnoreCase(name)))
        .toList();
  }

  private Dataset dataset(String name) {
    Map<String, Column> columns = columns(name);
    Optional<Mode> wanted = section.find("mode").map(mode -> mode.choice(Mode.class));
    boolean ownKey = section.find("mutation_key").isPresent();
    List<String> key =
        ownKey || wanted.equals(Optional.of(Mode.APPEND))
            ? List.of()
            : discovery.key().stream().map(field -> keyColumn(field, columns)).toList();
    Mode mode = wanted.orElse(ownKey || !key.isEmpty() ? Mode.MUTATION : Mode.APPEND);
    if (mode == Mode.REPLACE) {
      throw section
          .require("mode")
          .error("A source sends changes, not whole tables; remove the key");
    }
    return new DatasetSection(section, zone, mode, columns)
        .discovered(name, key, discovery.source());
  }

  /** Returns the columns in the source's order. Settings for a field that it lacks wait for it. */
  private Map<String, Column> columns(String dataset) {
    List<String> excluded = section.texts("exclude");
    Map<String, Setting> entries = section.find("columns").map(Setting::entries).orElse(Map.of());
    Map<String, String> renamed = new HashMap<>();
    entries.forEach((name, entry) -> renamed.put(fieldOf(name, entry), name));
    Map<String, Column> columns = new LinkedHashMap<>();
    for (Discovery.Field field : discovery.fields()) {
      if (excluded.stream().anyMatch(field.name()::equalsIgnoreCase)) {
        continue;
      }
      String name = renamed.getOrDefault(field.name(), field.name());
      Setting entry =
          renamed.containsKey(field.name()) ? requireNonNull(entries.get(name)) : Setting.EMPTY;
      try {
        NameRules.column(name);
      } catch (ConfigurationException e) {
        throw new ConfigurationException(
            "%s, under datasets.%s.columns; or 'exclude' it".formatted(e.getMessage(), dataset), e);
      }
      if (columns.put(name, ColumnSection.discovered(name, entry, field, zone)) != null) {
        throw section.require("columns").error("Two fields would fill the column '" + name + "'");
      }
    }
    if (columns.isEmpty()) {
      throw new ConfigurationException("Cannot load " + discovery.origin() + ": it has no columns");
    }
    return columns;
  }

  private static String fieldOf(String column, Setting entry) {
    Setting from = entry.isMap() ? entry.entries().get("from") : null;
    return from == null ? column : from.nonEmptyText();
  }

  private String keyColumn(String field, Map<String, Column> columns) {
    Column column =
        columns.values().stream()
            .filter(each -> each.from().contains(field))
            .findFirst()
            .orElseThrow(
                () ->
                    section
                        .require("exclude")
                        .error(
                            "Cannot exclude '" + field + "', which is part of the source's key"));
    if (!column.track()) {
      throw section
          .require("columns")
          .error("A key's columns are always tracked; remove 'track: false' from " + column.name());
    }
    return column.name();
  }
}
