package dev.sluice.schemas.project;

import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the entries under {@code deliveries}. */
final class DeliverySection {
  private static final List<String> KEYS =
      Stream.concat(
              PlaceSection.KEYS.stream(),
              Stream.of("period", "valid_from", "replace", "read", "poll", "settle"))
          .toList();
  private static final Pattern LENGTH =
      Pattern.compile("([1-9]\\d{0,5}) *(s|seconds?|m|min|minutes?|h|hours?|d|days?)");

  private DeliverySection() {}

  static List<DeliveryEntry> read(Setting list, Mode mode, ReadSettings base, ZoneId zone) {
    List<DeliveryEntry> entries = new ArrayList<>();
    Set<String> undatedNames = new HashSet<>();
    for (Setting item : list.items()) {
      DeliveryEntry entry =
          item.isMap()
              ? entry(item, mode, base, zone)
              : new DeliveryEntry(PlaceSection.file(item), Optional.empty(), false, base);
      Optional<String> name = fixedName(entry.place());
      if (name.isPresent() && entry.period().isEmpty() && !undatedNames.add(name.get())) {
        throw item.error(
            ("Two files are named '%s', and would count as one delivery; give each a period,"
                    + " or match both with one pattern that has a * for the folder")
                .formatted(name.get()));
      }
      entries.add(entry);
    }
    return List.copyOf(entries);
  }

  private static DeliveryEntry entry(Setting item, Mode mode, ReadSettings base, ZoneId zone) {
    Section section = new Section(item, KEYS);
    Place place = PlaceSection.read(item, section, mode);
    Optional<Setting> period = section.find("period");
    if (period.isPresent() && place instanceof Place.Api) {
      throw period.get().error("The service gives each delivery's period; remove the key");
    }
    if (period.isPresent() && pattern(place).filter(FilePattern::dated).isPresent()) {
      throw period.get().error("The file's {period} already gives the period; remove one of them");
    }
    ReadSettings inherited = place instanceof Place.Query ? base.forQuery() : base;
    DeliveryEntry.Watch usual = DeliveryEntry.Watch.of(place);
    return new DeliveryEntry(
        place,
        period(section, zone),
        section.flag("replace", false),
        section.find("read").map(read -> ReadSection.read(read, inherited)).orElse(inherited),
        new DeliveryEntry.Watch(
            section.find("poll").map(DeliverySection::length).orElse(usual.poll()),
            section.find("settle").map(DeliverySection::length).orElse(usual.settle())));
  }

  private static Optional<Period> period(Section section, ZoneId zone) {
    Function<Setting, Period> parse = setting -> setting.as(text -> Periods.parse(text, zone));
    Optional<Period> start = section.find("valid_from").map(parse);
    if (start.isEmpty()) {
      return section.find("period").map(parse);
    }
    Period period = parse.apply(section.require("period"));
    return Optional.of(new Period(period.name(), period.identity(), start.get().startMicros()));
  }

  private static Optional<FilePattern> pattern(Place place) {
    return place instanceof Place.Files files && files.kind() != Place.Files.Kind.WEB
        ? Optional.of(new FilePattern(files.file()))
        : Optional.empty();
  }

  /** Returns the name of an entry's delivery, if it has just one. */
  private static Optional<String> fixedName(Place place) {
    if (place instanceof Place.Files files) {
      return files.kind() == Place.Files.Kind.WEB
          ? Optional.of(WebAddress.fileName(files.file()))
          : pattern(place)
              .filter(FilePattern::plain)
              .map(plain -> files.file().substring(plain.folder().length()));
    }
    return place instanceof Place.Query query ? Optional.of(query.name()) : Optional.empty();
  }

  private static Duration length(Setting setting) {
    Matcher length = LENGTH.matcher(setting.text().strip().toLowerCase(Locale.ROOT));
    if (!length.matches()) {
      throw setting.invalid("write a number of seconds, minutes, hours or days, such as 5 minutes");
    }
    long amount = Long.parseLong(length.group(1));
    return switch (length.group(2).charAt(0)) {
      case 's' -> Duration.ofSeconds(amount);
      case 'm' -> Duration.ofMinutes(amount);
      case 'h' -> Duration.ofHours(amount);
      default -> Duration.ofDays(amount);
    };
  }
}
