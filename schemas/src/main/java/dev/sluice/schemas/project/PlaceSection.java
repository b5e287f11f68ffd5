package dev.sluice.schemas.project;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.stream.Stream;

/** Reads where the deliveries of an entry come from. */
final class PlaceSection {
  private static final List<String> KINDS = List.of("file", "table", "query", "api");
  private static final List<String> DETAILS =
      List.of(
          "database",
          "name",
          "accounts",
          "since",
          "type",
          "user",
          "password",
          "token",
          "endpoint",
          "region",
          "anonymous");
  static final List<String> KEYS = Stream.concat(KINDS.stream(), DETAILS.stream()).toList();

  private static final String IDENTIFIER = "(?:[\\p{L}_][\\p{L}\\d_$]*+|\"(?:[^\"]|\"\")++\")";

  private PlaceSection() {}

  static Place read(Setting item, Section section, Mode mode) {
    List<String> kinds = KINDS.stream().filter(key -> section.find(key).isPresent()).toList();
    if (kinds.size() != 1) {
      throw item.error("An entry needs exactly one of the keys " + String.join(", ", KINDS));
    }
    Setting subject = section.require(kinds.get(0));
    Access access = access(section);
    Place place =
        switch (kinds.get(0)) {
          case "file" -> new Place.Files(file(subject), access);
          case "table" -> query(section, access, subject.text(), "SELECT * FROM " + table(subject));
          case "query" -> query(section, access, "query", subject.nonEmptyText());
          default -> api(subject, section, access, mode);
        };
    for (String key : DETAILS) {
      if (section.find(key).isPresent() && !details(place).contains(key)) {
        throw section
            .require(key)
            .error("The key does not apply to " + place.label() + "; remove it");
      }
    }
    return place;
  }

  static String file(Setting setting) {
    String file = setting.nonEmptyText();
    Place.Files.Kind kind = setting.locate(new Place.Files(file, Access.DEFAULT)::kind);
    if (kind == Place.Files.Kind.WEB) {
      return webAddress(setting);
    }
    if (file.endsWith("/") || file.indexOf('\0') >= 0) {
      throw setting.invalid("name a file, or the files of a folder as in data/*.csv");
    }
    if (kind != Place.Files.Kind.LOCAL && !file.matches("(?s)\\w+://[\\w.-]+/.+")) {
      throw setting.error("Write the address as s3://bucket/name or gs://bucket/name");
    }
    setting.as(FilePattern::new);
    return file;
  }

  private static List<String> details(Place place) {
    if (place instanceof Place.Files files) {
      return switch (files.kind()) {
        case LOCAL -> List.of();
        case S3 -> List.of("user", "password", "token", "endpoint", "region", "anonymous");
        case GOOGLE -> List.of("token", "endpoint", "anonymous");
        case WEB -> List.of("user", "password", "token");
      };
    }
    return place instanceof Place.Query query
        ? query.database().isEmpty()
            ? List.of("name")
            : List.of("name", "database", "user", "password")
        : List.of("accounts", "since", "type", "user", "password", "token");
  }

  private static Access access(Section section) {
    if (section.find("user").isPresent() != section.find("password").isPresent()
        && section.find("database").isEmpty()) {
      throw section
          .find("user")
          .orElseGet(() -> section.require("password"))
          .error("Give 'user' and 'password' together");
    }
    return new Access(
        section.text("user"),
        section.text("password"),
        section.text("token"),
        section.find("endpoint").map(PlaceSection::webAddress),
        section.text("region"),
        section.flag("anonymous", false));
  }

  private static Place query(Section section, Access access, String name, String sql) {
    return new Place.Query(
        section.text("database"), access, section.text("name").orElse(name), sql);
  }

  private static String table(Setting setting) {
    if (!setting.text().matches(IDENTIFIER + "(?:\\." + IDENTIFIER + ")?")) {
      throw setting.invalid(
          "write a table or view as SQL does, such as sales.orders or \"Order Lines\"");
    }
    return setting.text();
  }

  private static Place api(Setting deliveries, Section section, Access access, Mode mode) {
    return new Place.Api(
        webAddress(deliveries),
        section.find("accounts").map(PlaceSection::webAddress),
        section.find("since").map(PlaceSection::day),
        section
            .find("type")
            .map(type -> type.choice(Place.Api.Type.class))
            .orElse(mode == Mode.REPLACE ? Place.Api.Type.COMPLETE : Place.Api.Type.MUTATION),
        access);
  }

  private static String webAddress(Setting setting) {
    String address = setting.nonEmptyText();
    return setting.locate(() -> WebAddress.parse(address)).toString();
  }

  private static LocalDate day(Setting setting) {
    try {
      return LocalDate.parse(setting.text());
    } catch (DateTimeParseException e) {
      throw setting.invalid("write a day such as 2024-01-31");
    }
  }
}
