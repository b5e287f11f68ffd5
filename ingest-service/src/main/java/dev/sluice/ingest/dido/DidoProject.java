package dev.sluice.ingest.dido;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A DiDo project with one of its delivery files.
 *
 * @param read the limits, as keys under {@code read}
 * @param archive whether each loaded file is kept as a zip
 * @param again whether periods that are loaded are loaded anew
 * @param documented the columns of the schema file that the documentation shows
 * @param script the name of a file with SQL to run on new views
 */
public record DidoProject(
    DidoConfig config,
    List<Supply> supplies,
    Map<String, Object> read,
    boolean archive,
    boolean again,
    List<String> documented,
    Optional<String> script) {
  private static final long DEFAULT_MAX_ERRORS = 1000;

  /** Reads a project, given the delivery file as a name under {@code config/} or as a path. */
  public static DidoProject read(DidoConfig config, Optional<String> deliveryFile) {
    Notes notes = config.notes;
    Keys main = config.keys;
    Path path = locate(config, deliveryFile);
    Keys file = path.equals(config.file()) ? main : new Keys(Setting.foreign(path));
    DidoProject project =
        new DidoProject(
            config,
            supplies(config, file),
            file.read("LIMITS", notes, DidoProject::limits)
                .orElse(Map.of("max_errors", DEFAULT_MAX_ERRORS)),
            Stream.of(main, file)
                .map(keys -> keys.read("SNAPSHOTS", notes, DidoProject::zips).orElse(false))
                .toList()
                .contains(true),
            file.flag("ENFORCE_IMPORT_IF_TABLE_EXISTS", false),
            documented(main),
            main.text("SQL_SCRIPT"));
    reportIdle(main, file, notes);
    return project;
  }

  private static Path locate(DidoConfig config, Optional<String> given) {
    Path directory = config.directory();
    String name = given.orElse("delivery.yaml");
    return Stream.of(
            directory.resolve("config").resolve(name),
            directory.resolve("config").resolve(name + ".yaml"),
            directory.resolve(name),
            directory.resolve(config.root("data", name)),
            given.map(Path::of).orElse(config.file()).toAbsolutePath())
        .filter(Files::isRegularFile)
        .map(Path::normalize)
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigurationException(
                    "Cannot find the delivery file %s, neither under %s nor as a path"
                        .formatted(name, directory.resolve("config"))));
  }

  private static List<Supply> supplies(DidoConfig config, Keys file) {
    Map<String, Setting> suppliers = Keys.entriesOf(config.keys.require("SUPPLIERS"));
    List<Setting> selections =
        Stream.of(config.keys, file)
            .flatMap(keys -> keys.find("SUPPLIERS_TO_PROCESS").stream())
            .toList();
    Predicate<String> wanted =
        supplier -> selections.stream().allMatch(names -> Keys.covers(names, supplier));
    String unknown =
        "config.yaml has no such supplier. It has: " + String.join(", ", suppliers.keySet());
    file.entries("DELIVERIES")
        .forEach(
            (supplier, deliveries) -> {
              if (wanted.test(supplier) && !suppliers.containsKey(supplier)) {
                throw deliveries.error(unknown);
              }
            });
    for (String section : Handling.SECTIONS) {
      file.entries(section)
          .forEach(
              (supplier, value) -> {
                if (!suppliers.containsKey(supplier)) {
                  config.notes.add(value, "Has no effect: " + unknown);
                }
              });
    }
    List<Supply> supplies =
        suppliers.entrySet().stream()
            .filter(entry -> wanted.test(entry.getKey()))
            .flatMap(
                entry ->
                    new SupplyKeys(config, file, entry.getKey(), config.notes)
                        .read(entry.getValue()).stream())
            .toList();
    selections.forEach(names -> reportUnknown(names, suppliers.keySet(), config.notes));
    file.find("DELIVERIES_TO_PROCESS")
        .ifPresent(
            names ->
                reportUnknown(
                    names,
                    supplies.stream()
                        .flatMap(supply -> supply.deliveries().stream())
                        .map(DidoDelivery::key)
                        .toList(),
                    config.notes));
    return supplies;
  }

  private static void reportUnknown(Setting names, Collection<String> known, Notes notes) {
    names.texts().stream()
        .filter(name -> !name.equals("*") && !known.contains(name))
        .forEach(name -> notes.add(names, "There is no '" + name + "' to process"));
  }

  private static Map<String, Object> limits(Keys keys) {
    Map<String, Object> read = new LinkedHashMap<>();
    read.put(
        "max_errors",
        keys.find("max_errors")
            .map(limit -> limit.number(0, Long.MAX_VALUE))
            .orElse(DEFAULT_MAX_ERRORS));
    keys.find("max_rows")
        .filter(limit -> !limit.text().matches("0|-\\d+"))
        .ifPresent(limit -> read.put("max_rows", limit.number(1, Long.MAX_VALUE)));
    return read;
  }

  private static boolean zips(Keys keys) {
    keys.find("destroy_todo"); // No copy of a file is made, so none is left.
    return keys.flag("zip", false);
  }

  private static List<String> documented(Keys main) {
    Optional<Setting> names = main.find("COLUMNS");
    return names.isEmpty() || Keys.covers(names.get(), "*") ? Attribute.CELLS : names.get().texts();
  }

  private static void reportIdle(Keys main, Keys file, Notes notes) {
    main.find("PROJECT_NAME", "DATATYPES");
    for (String key : List.of("KILL_EXISTING_TABLES", "VERBOSE")) {
      main.find(key)
          .filter(Setting::flag)
          .ifPresent(
              flag ->
                  notes.add(
                      flag,
                      key.equals("VERBOSE")
                          ? "Has no effect: --debug shows logs"
                          : "Has no effect: tables are changed in place, and never dropped by an import"));
    }
    file.find("ENFORCE_PREP_IF_TABLE_EXISTS")
        .filter(Setting::flag)
        .ifPresent(
            flag -> notes.add(flag, "Has no effect: there is no separate step to prepare files"));
    main.reportIdle(
        notes,
        "DiDo's import does not read it either",
        "PROJECT_DIRECTORY",
        "TABLES",
        "SAFE_GUARDS",
        "LIMITATIONS");
    main.take(key -> key.equals("LIMITS") || Handling.SECTIONS.contains(key))
        .values()
        .forEach(
            value ->
                notes.add(value, "Has no effect: as in DiDo, it belongs in the delivery file"));
    main.reportRest(notes);
    file.reportRest(notes);
  }
}
