package dev.sluice.ingest.dido;

import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.Setting;
import dev.sluice.schemas.project.StatisticsSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns one supplier's project into an entry under {@code datasets}. */
final class DatasetTranslation {
  private static final int LINES_ABOVE_HEADER_SHEET = 5;
  private static final int MAX_HEADER_CHARS = 1 << 16;

  private final DidoProject project;
  private final DidoConfig config;
  private final Supply supply;
  private final List<DidoDelivery> deliveries;

  DatasetTranslation(DidoProject project, Supply supply) {
    this.project = project;
    this.config = project.config();
    this.supply = supply;
    this.deliveries = supply.deliveries();
  }

  /** Returns the keys of the dataset, given the key that it has from an earlier import. */
  Map<String, Object> settings(Optional<String> knownKey) {
    Optional<String> key =
        agreed("mutation_key", mutation -> Optional.of(mutation.key())).or(() -> knownKey);
    Optional<String> instruction =
        agreed("mutation_instructions", DidoDelivery.Mutation::instruction);
    Map<String, Object> settings = new LinkedHashMap<>();
    settings.put("mode", key.isPresent() ? "mutation" : "append");
    key.ifPresent(name -> settings.put("mutation_key", List.of(name)));
    instruction.ifPresent(name -> settings.put("instruction", name));
    Set<String> headerNames = new LinkedHashSet<>();
    deliveries.forEach(delivery -> headerNames.addAll(headerOf(delivery)));
    Map<String, Object> columns = new LinkedHashMap<>();
    supply
        .attributes()
        .forEach(
            attribute ->
                columns.put(
                    attribute.name(),
                    ColumnTranslation.of(attribute, supply.handling(), headerNames, config.notes)));
    settings.put("columns", columns);
    settings.put("read", read());
    supply
        .handling()
        .statistics()
        .ifPresent(statistics -> settings.put("statistics", statistics(new Keys(statistics))));
    if (project.archive()) {
      settings.put("archive", config.work("done").toString());
    }
    if (!deliveries.isEmpty()) {
      settings.put(
          "deliveries",
          deliveries.stream().map(delivery -> entry(delivery, instruction.isPresent())).toList());
    }
    return settings;
  }

  private Optional<String> agreed(
      String what, Function<DidoDelivery.Mutation, Optional<String>> setting) {
    Optional<String> agreed = Optional.empty();
    for (DidoDelivery delivery : deliveries) {
      Optional<String> own = delivery.mutation().flatMap(setting);
      if (own.isPresent() && agreed.isPresent() && !own.equals(agreed)) {
        throw delivery
            .place()
            .error(
                "Its %s is '%s', and an earlier delivery's is '%s'; give them the same"
                    .formatted(what, own.get(), agreed.get()));
      }
      delivery
          .mutation()
          .filter(mutation -> supply.attribute(mutation.key()).isEmpty())
          .ifPresent(
              mutation -> {
                throw delivery
                    .place()
                    .error("The mutation_key '" + mutation.key() + "' is not in the schema file");
              });
      agreed = own.isPresent() ? own : agreed;
    }
    return agreed;
  }

  private Map<String, Object> read() {
    Map<String, Object> read = new LinkedHashMap<>();
    read.put("format", "csv");
    read.put("delimiter", ";");
    read.put("header", supply.handling().header());
    read.put("pad", true);
    read.put("decimal", supply.meta().decimal());
    Map<String, Object> select = new LinkedHashMap<>();
    supply
        .handling()
        .select()
        .forEach(
            (column, values) ->
                supply
                    .attribute(Sheet.normalize(column))
                    .ifPresent(attribute -> select.put(attribute.name(), values.texts())));
    if (!select.isEmpty()) {
      read.put("select", select);
    }
    read.putAll(project.read());
    return read;
  }

  private Object statistics(Keys keys) {
    Optional<Setting> names = keys.find("columns");
    Map<String, Object> settings = new LinkedHashMap<>();
    List<String> columns =
        supply.attributes().stream()
            .filter(
                attribute ->
                    names.stream()
                        .flatMap(list -> list.texts().stream())
                        .anyMatch(
                            name -> name.equals("*") || ColumnTranslation.selects(name, attribute)))
            .map(Attribute::name)
            .toList();
    if (columns.size() < supply.attributes().size()) {
      settings.put("columns", columns);
    }
    settings.put(
        "max_categories",
        keys.find("max_categories")
            .map(limit -> limit.number(0, StatisticsSettings.MAX_CATEGORIES))
            .orElse((long) StatisticsSettings.DEFAULT_CATEGORIES));
    keys.reportRest(config.notes);
    return columns.isEmpty() ? false : settings;
  }

  private Map<String, Object> entry(DidoDelivery delivery, boolean instructed) {
    Map<String, Object> entry = new LinkedHashMap<>(delivery.origin());
    if (!delivery.listedByService()) {
      entry.put("period", delivery.period().name());
      validFrom(delivery).ifPresent(start -> entry.put("valid_from", start));
    }
    if (project.again()) {
      entry.put("replace", true);
    }
    Map<String, Object> read = new LinkedHashMap<>();
    if (!delivery.origin().containsKey("table")) {
      spelling(delivery, read);
    }
    if (!delivery.checked()) {
      read.put("warnings", false);
    }
    Optional<String> instruction = delivery.mutation().flatMap(DidoDelivery.Mutation::instruction);
    instruction.ifPresent(
        field -> read.put("skip", Map.of(field, List.of("downdate", "Downdate", "DOWNDATE"))));
    if (instructed && instruction.isEmpty()) {
      read.put("instruction", false);
    }
    if (!read.isEmpty()) {
      entry.put("read", read);
    }
    return entry;
  }

  private void spelling(DidoDelivery delivery, Map<String, Object> read) {
    if (!delivery.encoding().equals("UTF-8")) {
      read.put("encoding", delivery.encoding());
    }
    if (!delivery.delimiter().equals(";")) {
      read.put("delimiter", delivery.delimiter());
    }
    if (delivery.hasHeader(supply.handling()) != supply.handling().header()) {
      read.put("header", true);
    }
    // The files of a delivery that was loaded long ago need not be there.
    boolean gone =
        delivery.file().filter(file -> !file.contains("://") && !config.isOnDisk(file)).isPresent();
    delivery
        .headerFile()
        .filter(unused -> !gone)
        .ifPresent(
            file ->
                read.put(
                    "fields",
                    Sheet.read(config.directory(), file, LINES_ABOVE_HEADER_SHEET)
                        .requiring(List.of("FIELDNAME"))
                        .lines()
                        .stream()
                        .map(line -> Sheet.normalize(line.cell("FIELDNAME")))
                        .toList()));
  }

  /** In DiDo inserted rows have always held, so they must not hide a mutation of an earlier day. */
  private Optional<String> validFrom(DidoDelivery delivery) {
    if (delivery.mutation().isPresent()) {
      return delivery.mutation().get().validFrom().map(LocalDate::toString);
    }
    return deliveries.stream()
        .skip(deliveries.indexOf(delivery))
        .flatMap(later -> later.mutation().flatMap(DidoDelivery.Mutation::validFrom).stream())
        .filter(
            day ->
                Micros.of(day.atStartOfDay(DidoConfig.ZONE).toInstant())
                    <= delivery.period().startMicros())
        .findAny()
        .map(unused -> "1970-01-01");
  }

  /**
   * Returns the names on a local file's first line. What is wrong with a file is for its load to
   * report.
   */
  private List<String> headerOf(DidoDelivery delivery) {
    Optional<String> file =
        delivery
            .file()
            .filter(name -> delivery.hasHeader(supply.handling()) && config.isOnDisk(name));
    if (file.isEmpty()) {
      return List.of();
    }
    try (InputStream in = Files.newInputStream(config.directory().resolve(file.get()))) {
      String start =
          new String(in.readNBytes(MAX_HEADER_CHARS), Charset.forName(delivery.encoding()))
              .replace("\uFEFF", "");
      return start
          .lines()
          .limit(1)
          .flatMap(
              line ->
                  Stream.of(line.split(java.util.regex.Pattern.quote(delivery.delimiter()), -1)))
          .map(name -> name.replace("\"", "").strip())
          .toList();
    } catch (IOException e) {
      return List.of();
    }
  }
}
