package dev.sluice.schemas.project;

import dev.sluice.schemas.project.ColumnType.Kind;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads one entry under {@code datasets}. */
final class DatasetSection {
  private static final List<String> KEYS =
      List.of(
          "mode",
          "mutation_key",
          "columns",
          "instruction",
          "instructions",
          "time",
          "envelope",
          "snapshots",
          "partition_by",
          "read",
          "max_deletes",
          "statistics",
          Expectation.KEY,
          "deliveries",
          "exclude",
          "archive");

  private static final int MAX_COLUMNS = 1000;
  private static final int MAX_KEY_COLUMNS = 30;

  private final Section section;
  private final ZoneId zone;
  private final Mode mode;
  private final Map<String, Column> columns;

  DatasetSection(Section section, ZoneId zone, Mode mode, Map<String, Column> columns) {
    this.section = section;
    this.zone = zone;
    this.mode = mode;
    this.columns = columns;
  }

  static Dataset read(String name, Setting setting, ZoneId zone) {
    Setting keep = setting.entries().get("keep");
    if (keep != null) {
      throw keep.error("Write this key under 'snapshots' or 'partition_by'");
    }
    Section section = new Section(setting, KEYS);
    Mode mode = section.require("mode").choice(Mode.class);
    return new DatasetSection(section, zone, mode, new LinkedHashMap<>()).dataset(name);
  }

  /** Completes a source's dataset, whose key is the source's unless that is empty. */
  Dataset discovered(String name, List<String> sourceKey, String source) {
    return new Dataset(
        name,
        mode,
        sourceKey.isEmpty() ? key() : sourceKey,
        List.copyOf(columns.values()),
        Optional.empty(),
        Map.of(),
        Optional.empty(),
        section.find("snapshots").map(this::snapshots),
        section.find("partition_by").map(this::partitionBy),
        ReadSettings.DEFAULT,
        List.of(),
        section.texts("exclude"),
        Optional.empty(),
        true,
        Optional.of(source),
        StatisticsSettings.NONE);
  }

  private Dataset dataset(String name) {
    readColumns(section.require("columns"));
    List<String> exclude = section.find("exclude").map(Setting::texts).orElse(List.of());
    ReadSettings read = dropExcluded(exclude, readSettings());
    return new Dataset(
        name,
        mode,
        key(),
        List.copyOf(columns.values()),
        section.find("instruction").map(this::instruction),
        section.find("instructions").map(this::instructions).orElse(Map.of()),
        section.find("time").map(this::time),
        section.find("snapshots").map(this::snapshots),
        section.find("partition_by").map(this::partitionBy),
        read,
        section
            .find("deliveries")
            .map(list -> DeliverySection.read(list, mode, read, zone))
            .orElse(List.of()),
        exclude,
        section.text("archive"),
        section.flag("envelope", true),
        Optional.empty(),
        section
            .find("statistics")
            .map(setting -> StatisticsSettings.read(setting, columns.values(), this::column))
            .orElseGet(() -> StatisticsSettings.of(columns.values())));
  }

  private void readColumns(Setting setting) {
    Map<String, Setting> entries = setting.entries();
    if (entries.isEmpty() || entries.size() > MAX_COLUMNS) {
      throw setting.error(
          "A dataset takes 1 to " + MAX_COLUMNS + " columns, not " + entries.size());
    }
    Set<String> taken = new HashSet<>(entries.keySet());
    entries.forEach(
        (name, entry) -> {
          Column column = ColumnSection.read(name, entry, zone);
          if (column.was().isPresent() && !taken.add(column.was().get())) {
            throw entry.error(
                "Cannot rename from '%s': a column has that name, or another one has it under 'was'"
                    .formatted(column.was().get()));
          }
          columns.put(name, column);
        });
  }

  /** Without a header an excluded field must be listed to hold its place, and is then no column. */
  private ReadSettings dropExcluded(List<String> exclude, ReadSettings read) {
    List<String> listed = List.copyOf(columns.keySet());
    boolean dropped = columns.keySet().removeAll(exclude);
    if (columns.isEmpty()) {
      throw section.require("exclude").error("No column is left; exclude fewer");
    }
    for (Column column : columns.values()) {
      if (!Collections.disjoint(column.from(), exclude)) {
        throw section
            .require("exclude")
            .error(
                "The column '%s' is filled from an excluded field; remove one of them"
                    .formatted(column.name()));
      }
    }
    if (!dropped || read.header() || !read.fields().isEmpty()) {
      return read;
    }
    List<String> fields =
        listed.stream()
            .map(
                name ->
                    columns.containsKey(name)
                        ? columns.get(name).from().stream().findFirst().orElse(name)
                        : name)
            .toList();
    return read.with(draft -> draft.fields = fields);
  }

  private List<String> key() {
    List<Setting> items = section.find("mutation_key").map(Setting::items).orElse(List.of());
    if (items.isEmpty() && mode == Mode.MUTATION) {
      throw section.require("mode").error("The mode mutation needs a 'mutation_key'; add it");
    }
    if (!items.isEmpty() && mode == Mode.APPEND) {
      throw section
          .require("mutation_key")
          .error(
              "The mode append keeps every row and takes no key; remove it, or use the mode mutation");
    }
    if (items.size() > MAX_KEY_COLUMNS) {
      throw section
          .require("mutation_key")
          .error("A key takes at most " + MAX_KEY_COLUMNS + " columns");
    }
    Set<String> key = new LinkedHashSet<>();
    for (Setting item : items) {
      Column column = column(item);
      if (column.type().kind() == Kind.JSONB || column.type().kind() == Kind.GEOMETRY) {
        throw item.invalid("a " + column.type() + " column cannot be part of a key");
      }
      if (!column.track()) {
        throw item.invalid("a key's columns are always tracked; remove its 'track: false'");
      }
      if (!key.add(column.name())) {
        throw item.invalid("it is in the key twice");
      }
    }
    return List.copyOf(key);
  }

  private String instruction(Setting setting) {
    if (mode != Mode.MUTATION) {
      throw setting.error(
          "Only the mode mutation takes instructions; remove the key or change the mode");
    }
    return setting.nonEmptyText();
  }

  private Map<String, Instruction> instructions(Setting setting) {
    if (section.find("instruction").isEmpty()) {
      throw setting.error("Name the field that holds these codes under 'instruction'");
    }
    Map<String, Instruction> codes = new LinkedHashMap<>();
    setting
        .entries()
        .forEach(
            (code, word) ->
                codes.put(
                    code,
                    word.text().equalsIgnoreCase("update")
                        ? Instruction.MUTATE
                        : word.choice(Instruction.class)));
    return Collections.unmodifiableMap(codes);
  }

  private String time(Setting setting) {
    if (mode == Mode.REPLACE) {
      throw setting.error("A replace delivery is dated as a whole, by its period; remove the key");
    }
    return timeColumn(setting).name();
  }

  private Cadence snapshots(Setting setting) {
    if (mode == Mode.APPEND) {
      throw setting.error(
          "The mode append keeps no history to take snapshots of; remove the key, or use 'partition_by'");
    }
    if (columns.containsKey("snapshot_date")) {
      throw setting.error(
          "The snapshot table has its own column snapshot_date; rename the dataset's, and name the field under 'from'");
    }
    return CadenceSection.read(new Section(setting, List.of("every", "keep")), true);
  }

  private PartitionBy partitionBy(Setting setting) {
    if (mode != Mode.APPEND) {
      throw setting.error(
          "Only the mode append takes partitions; remove the key, or use 'snapshots'");
    }
    Section keys = new Section(setting, List.of("column", "every", "keep"));
    Column column = timeColumn(keys.require("column"));
    return new PartitionBy(
        column.name(), CadenceSection.read(keys, column.type().kind() == Kind.DATE));
  }

  private Column timeColumn(Setting setting) {
    Column column = column(setting);
    if (!Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ).contains(column.type().kind())) {
      throw setting.invalid(
          "its type is " + column.type() + ", not date, timestamp or timestamptz");
    }
    return column;
  }

  private ReadSettings readSettings() {
    Optional<Setting> limit = section.find("max_deletes");
    Optional<Setting> read = section.find("read");
    if (limit.isPresent() && read.isPresent() && read.get().entries().containsKey("max_deletes")) {
      throw limit.get().error("The key is also given under 'read'; remove one of them");
    }
    ReadSettings base = limit.map(ReadSection::withDeleteLimit).orElse(ReadSettings.DEFAULT);
    return read.map(settings -> ReadSection.read(settings, base)).orElse(base);
  }

  private Column column(Setting name) {
    Column column = columns.get(name.text());
    if (column == null) {
      throw name.invalid(
          "there is no such column. "
              + Section.suggest(name.text(), List.copyOf(columns.keySet())));
    }
    return column;
  }
}
