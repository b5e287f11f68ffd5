package dev.sluice.ingest.dido;

import dev.sluice.schemas.project.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Reads one supplier's projects from {@code config.yaml}, each with its deliveries. */
record SupplyKeys(DidoConfig config, Keys deliveryFile, String supplier, Notes notes) {
  private static final String FALLBACK = "delivery-*";

  /** In the older layouts, these may stand beside {@code schema_file} for all deliveries. */
  private static final Set<String> SHARED_KEYS =
      Set.of("origin", "delimiter", "encoding", "data_encoding", "delivery_type", "data_check");

  List<Supply> read(Setting settings) {
    boolean olderLayout = Keys.entriesOf(settings).containsKey("schema_file");
    Map<String, Setting> projects =
        olderLayout
            ? Map.of(config.keys.text("PROJECT_NAME").orElse(""), settings)
            : Keys.entriesOf(settings);
    Map<String, Map<String, Setting>> listed = listedDeliveries(projects.keySet(), olderLayout);
    List<Supply> supplies = new ArrayList<>();
    projects.forEach(
        (project, keys) ->
            supplies.add(
                supply(
                    project, olderLayout, new Keys(keys), listed.getOrDefault(project, Map.of()))));
    return supplies;
  }

  /** Returns the delivery file's entries by project. */
  private Map<String, Map<String, Setting>> listedDeliveries(
      Set<String> projects, boolean olderLayout) {
    Map<String, Map<String, Setting>> listed = new HashMap<>();
    BiConsumer<String, Map<String, Setting>> list =
        (project, entries) ->
            listed.computeIfAbsent(project, unused -> new LinkedHashMap<>()).putAll(entries);
    Optional.ofNullable(deliveryFile.entries("DELIVERIES").get(supplier))
        .map(Keys::entriesOf)
        .orElse(Map.of())
        .forEach(
            (key, value) -> {
              if (projects.contains(key)) {
                list.accept(key, Keys.entriesOf(value));
              } else if (isDelivery(key) && projects.size() == 1) {
                list.accept(projects.iterator().next(), Map.of(key, value));
              } else {
                throw value.error(
                    "Cannot tell which project this is for; the supplier's projects in config.yaml are: "
                        + String.join(", ", projects)
                        + (olderLayout ? " (PROJECT_NAME)" : ""));
              }
            });
    return listed;
  }

  private Supply supply(
      String project, boolean olderLayout, Keys keys, Map<String, Setting> listed) {
    String base =
        config.root("schemas", supplier).resolve(keys.require("schema_file").text()).toString();
    MetaFile meta =
        MetaFile.read(Sheet.find(config.directory(), base + ".meta.csv", "attribuut"), notes);
    SchemaFile schema = new SchemaFile(supplier, meta, config.keys.entries("DATATYPES"), notes);
    Supply supply =
        new Supply(
            supplier,
            (project.isEmpty() ? supplier : supplier + "_" + project).toLowerCase(Locale.ROOT),
            olderLayout,
            meta,
            keys.read("data_dictionary", notes, dictionary -> fromDictionary(dictionary, schema))
                .orElse(Optional.empty())
                .orElseGet(
                    () ->
                        schema.read(
                            Sheet.find(config.directory(), base + ".schema.csv", "kolomnaam"))),
            keys.entries("index"),
            keys.text("prefix"),
            keys.text("suffix"),
            Handling.read(deliveryFile, supplier),
            deliveries(keys, listed, meta));
    keys.reportIdle(notes, "rows are told apart only by a delivery's mutation_key", "primary_key");
    keys.reportRest(notes);
    return supply;
  }

  private Optional<List<Attribute>> fromDictionary(Keys keys, SchemaFile schema) {
    keys.find("schema_source")
        .filter(source -> !source.text().equals("<P-Direkt>"))
        .ifPresent(
            source -> {
              throw source.invalid("write <P-Direkt>");
            });
    Setting name = keys.require("data_dict");
    String file =
        config.dataFile(
            supplier, name.text() + (name.text().matches("(?i).*\\.csv") ? "" : ".csv"));
    Map<String, Setting> columns = Keys.entriesOf(keys.require("columns"));
    Optional<String> addendum =
        keys.text("merge_with")
            .map(sheet -> config.root("schemas", supplier).resolve(sheet).toString());
    if (!file.contains("://") && !config.isOnDisk(file)) {
      notes.add(name, "Cannot find " + file + ", so the schema file is used as DiDo last wrote it");
      return Optional.empty();
    }
    return Optional.of(
        schema.fromDictionary(
            config.directory(),
            file,
            columns,
            addendum.map(sheet -> Sheet.find(config.directory(), sheet, "kolomnaam"))));
  }

  private List<DidoDelivery> deliveries(Keys keys, Map<String, Setting> listed, MetaFile meta) {
    Map<String, Setting> entries = keys.take(SupplyKeys::isDelivery);
    entries.putAll(listed);
    Map<String, Setting> defaults = keys.take(SHARED_KEYS::contains);
    Setting fallback = entries.get(FALLBACK);
    if (fallback != null && entries.size() > 1) {
      defaults.putAll(Keys.entriesOf(fallback));
      entries.remove(FALLBACK);
    }
    Optional<Setting> wanted = deliveryFile.find("DELIVERIES_TO_PROCESS");
    DeliveryKeys reader = new DeliveryKeys(config, supplier, meta, notes);
    Map<String, DidoDelivery> byPeriod = new LinkedHashMap<>();
    entries.forEach(
        (key, value) -> {
          if (!isDelivery(key)) {
            throw value.error("Name a delivery by its period, as in delivery_2024-Q1");
          }
          if (wanted.isEmpty() || Keys.covers(wanted.get(), key)) {
            DidoDelivery delivery = reader.read(key, value, new Keys(value).withDefaults(defaults));
            DidoDelivery twin = byPeriod.put(delivery.period().identity(), delivery);
            if (twin != null) {
              throw value.error(
                  "It has the same period as "
                      + twin.key()
                      + "; give one of them another, such as 2024-A1");
            }
          }
        });
    return List.copyOf(byPeriod.values());
  }

  private static boolean isDelivery(String key) {
    return key.matches("delivery(_\\d|-).*");
  }
}
