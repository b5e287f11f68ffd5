package dev.sluice.ingest.dido;

import dev.sluice.schemas.project.Period;
import dev.sluice.schemas.project.Periods;
import dev.sluice.schemas.project.Setting;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the keys of one delivery. */
record DeliveryKeys(DidoConfig config, String supplier, MetaFile meta, Notes notes) {
  private static final Pattern DATED_NAME = Pattern.compile("_\\d{8}-(\\d{8})(?:\\.\\w+)+$");

  DidoDelivery read(String key, Setting place, Keys keys) {
    keys.find("code_bronbestand", "code-bronbestand")
        .filter(code -> !code.text().equals(meta.code()))
        .ifPresent(
            code -> {
              throw code.invalid("the meta file's 'Code bronbestand' is " + meta.code());
            });
    Optional<String> dataFile = keys.text("data_file").map(file -> config.dataFile(supplier, file));
    Map<String, Object> origin =
        keys.read("origin", notes, given -> origin(given, dataFile))
            .filter(elsewhere -> !elsewhere.isEmpty())
            .orElseGet(
                () -> Map.of("file", config.dataFile(supplier, keys.require("data_file").text())));
    Optional<String> file = dataFile.filter(unused -> origin.containsKey("file"));
    DidoDelivery delivery =
        new DidoDelivery(
            key,
            place,
            period(key, place, keys),
            keys.find("levering_leveringsdatum").map(date -> day(date, date.text())),
            origin,
            file,
            keys.text("header_file").map(name -> beside(dataFile, name)),
            keys.find("data_encoding", "encoding").map(DeliveryKeys::encoding).orElse("UTF-8"),
            keys.text("delimiter").orElse(";"),
            keys.flag("data_check", true) && !origin.containsKey("table"),
            keys.read("delivery_type", notes, type -> mutation(type, place, file))
                .orElse(Optional.empty()));
    keys.reportRest(notes);
    return delivery;
  }

  private static Period period(String key, Setting place, Keys keys) {
    Optional<String> stated = keys.text("levering_rapportageperiode");
    String text =
        key.startsWith("delivery_")
            ? key.split("_", -1)[1]
            : stated.orElseGet(() -> keys.require("levering_rapportageperiode").text());
    return place.locate(() -> Periods.parse(text, DidoConfig.ZONE));
  }

  /** Returns no keys for a file. */
  private Map<String, Object> origin(Keys keys, Optional<String> dataFile) {
    keys.find("source"); // It only describes.
    Optional<Setting> input = keys.find("input");
    return switch (input.map(Setting::text).orElse("<file>")) {
      case "<file>" -> {
        keys.reportIdle(
            notes,
            "the input is <file>",
            "table_name",
            "url_account",
            "url_delivery",
            "start_date");
        yield Map.of();
      }
      case "<table>" -> Map.of("table", config.foreignTable(keys.require("table_name").text()));
      case "<api>" -> service(keys, dataFile);
      default -> throw input.orElseThrow().invalid("write <file>, <table> or <api>");
    };
  }

  private Map<String, Object> service(Keys keys, Optional<String> dataFile) {
    Map<String, Object> entry = new LinkedHashMap<>();
    Setting deliveries = keys.require("url_delivery");
    entry.put("api", deliveries.text());
    keys.text("url_account").ifPresent(url -> entry.put("accounts", url));
    keys.find("start_date")
        .ifPresent(date -> entry.put("since", day(date, date.text()).toString()));
    entry.put("user", new Translation.Variable(DidoConfig.KEY_VARIABLE));
    entry.put("password", new Translation.Variable(DidoConfig.SECRET_VARIABLE));
    if (dataFile.filter(config::isOnDisk).isPresent()) {
      notes.add(deliveries, "The service is not asked, since the delivery's data_file is there");
      return Map.of();
    }
    return entry;
  }

  private Optional<DidoDelivery.Mutation> mutation(
      Keys keys, Setting place, Optional<String> file) {
    keys.find("store_in_database")
        .filter(store -> store.text().equals("manual"))
        .ifPresent(
            store ->
                notes.add(
                    store,
                    "Has no effect: the delivery is stored at once, and there is no psql step"));
    Optional<Setting> mode =
        keys.find("mode").filter(given -> !given.text().equalsIgnoreCase("insert"));
    if (mode.isEmpty()) {
      keys.reportIdle(notes, "the mode is insert", "mutation_key", "mutation_instructions");
      return Optional.empty();
    }
    if (!mode.get().text().matches("(?i)mutate|mutation")) {
      throw mode.get().invalid("write insert or mutate");
    }
    Setting key = keys.require("mutation_key");
    if (key.texts().size() != 1) {
      throw key.error("Name one column");
    }
    return Optional.of(
        new DidoDelivery.Mutation(
            Sheet.normalize(key.texts().get(0)),
            keys.find("mutation_instructions")
                .flatMap(names -> names.texts().stream().findFirst())
                .map(Sheet::normalize),
            file.flatMap(name -> validFrom(name, place))));
  }

  private Optional<LocalDate> validFrom(String file, Setting place) {
    Matcher dates = DATED_NAME.matcher(file);
    if (!dates.find()) {
      notes.add(
          place,
          "The file's name does not end in _YYYYMMDD-YYYYMMDD, so its mutations hold from the start of the period");
      return Optional.empty();
    }
    return Optional.of(day(place, dates.group(1)).withDayOfMonth(1));
  }

  private String beside(Optional<String> dataFile, String name) {
    String folder = dataFile.map(file -> file.substring(0, file.lastIndexOf('/') + 1)).orElse("");
    return folder.isEmpty() || name.startsWith("/") || name.contains("://")
        ? config.dataFile(supplier, name)
        : folder + name;
  }

  private static LocalDate day(Setting place, String text) {
    try {
      return LocalDate.parse(text.replace("-", ""), DateTimeFormatter.BASIC_ISO_DATE);
    } catch (DateTimeParseException e) {
      throw place.error("Cannot read '" + text + "' as a date: write it like 2024-04-02");
    }
  }

  /** Python ignores hyphens and underscores in the name of a codec, and Java does not. */
  private static String encoding(Setting setting) {
    String name = setting.text().replaceFirst("(?i)[-_]sig$", "").replace('_', '-');
    return Stream.of(
            name,
            name.replace("-", ""),
            name.replace('-', '_'),
            name.replaceFirst("(?i)-([bl]e)$", "$1"))
        .filter(spelling -> spelling.matches("\\p{Alnum}[\\w-]*") && Charset.isSupported(spelling))
        .map(spelling -> Charset.forName(spelling).name())
        .findFirst()
        .orElseThrow(
            () -> setting.invalid("name an encoding such as utf8, cp1252, latin1 or cp850"));
  }
}
