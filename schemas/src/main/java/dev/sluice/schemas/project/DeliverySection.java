package dev.sluice.schemas.project;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the entries under {@code deliveries}. */
final class DeliverySection {
  private static final List<String> KEYS = List.of("file", "period", "replace", "read");

  private DeliverySection() {}

  static List<DeliveryEntry> read(Setting list, ReadSettings base, ZoneId zone) {
    List<DeliveryEntry> entries = new ArrayList<>();
    Set<String> undatedNames = new HashSet<>();
    for (Setting item : list.items()) {
      DeliveryEntry entry = entry(item, base, zone);
      FilePattern pattern = new FilePattern(entry.file());
      String name = entry.file().substring(pattern.folder().length());
      if (pattern.plain() && entry.period().isEmpty() && !undatedNames.add(name)) {
        throw item.error(
            ("Two files are named '%s', and would count as one delivery; give each a period,"
                    + " or match both with one pattern that has a * for the folder")
                .formatted(name));
      }
      entries.add(entry);
    }
    return List.copyOf(entries);
  }

  private static DeliveryEntry entry(Setting item, ReadSettings base, ZoneId zone) {
    if (!item.isMap()) {
      return new DeliveryEntry(file(item), Optional.empty(), false, base);
    }
    Section section = new Section(item, KEYS, List.of());
    String file = file(section.require("file"));
    Optional<Setting> period = section.find("period");
    if (period.isPresent() && new FilePattern(file).dated()) {
      throw period.get().error("The file's {period} already gives the period; remove one of them");
    }
    return new DeliveryEntry(
        file,
        period.map(setting -> setting.as(text -> Periods.parse(text, zone))),
        section.flag("replace", false),
        section.find("read").map(read -> ReadSection.read(read, base)).orElse(base));
  }

  private static String file(Setting setting) {
    String file = setting.nonEmptyText();
    if (file.matches("(?s)[a-zA-Z][\\w+.-]*://.*")) {
      throw setting.unsupported("A URL as a file");
    }
    if (file.matches("(?is).*\\.(xlsx|zip)")) {
      throw setting.unsupported("Reading .xlsx and .zip files");
    }
    if (file.endsWith("/") || file.indexOf('\0') >= 0) {
      throw setting.invalid("name a file, or the files of a folder as in data/*.csv");
    }
    setting.as(FilePattern::new);
    return file;
  }
}
