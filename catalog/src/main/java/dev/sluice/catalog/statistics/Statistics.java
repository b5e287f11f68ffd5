package dev.sluice.catalog.statistics;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.StatisticsSettings;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the statistics of deliveries, and computes those of tables. */
public final class Statistics {
  private final Session session;
  private final Project project;

  public Statistics(Session session, Project project) {
    this.session = session;
    this.project = project;
  }

  /**
   * Returns the statistics of a delivery, followed by those of the delivery before it if there is
   * one. Without a name that is the delivery with the latest time. A mart, and a dataset that has
   * no statistics by delivery, are measured as they stand.
   */
  public List<Profile> of(String table, Optional<String> delivery) {
    Optional<Definition> definition =
        new Datasets(session).find(table).map(Datasets.Entry::definition);
    List<Delivery> measured =
        definition.isPresent() ? new StoredStatistics(session, table).deliveries() : List.of();
    if (delivery.isEmpty() && measured.isEmpty()) {
      return List.of(new TableScan(session, table).profile(maxCategories(table)));
    }
    if (definition.isEmpty()) {
      throw new ConfigurationException(
          "Cannot find deliveries of '%s': only a dataset that has been loaded has them"
              .formatted(table));
    }
    int place = delivery.map(name -> placeOf(table, name, measured)).orElse(measured.size() - 1);
    return IntStream.of(place, place - 1)
        .filter(index -> index >= 0)
        .mapToObj(index -> profile(definition.get(), measured.get(index)))
        .toList();
  }

  /** Returns the statistics of a dataset's latest deliveries, the earliest of them first. */
  public List<Profile> series(String dataset, int limit) {
    List<Delivery> measured = new StoredStatistics(session, dataset).deliveries();
    return new Datasets(session)
        .find(dataset).stream()
            .flatMap(
                entry ->
                    measured.stream()
                        .skip(Math.max(0, measured.size() - limit))
                        .map(delivery -> profile(entry.definition(), delivery)))
            .toList();
  }

  private int placeOf(String dataset, String name, List<Delivery> measured) {
    Delivery delivery = new Deliveries(session).named(dataset, name, project.timeZone()).delivery();
    int place = measured.stream().map(Delivery::id).toList().indexOf(delivery.id());
    if (place < 0) {
      throw new ConfigurationException(
          "Cannot show statistics of the delivery '%s' of %s: %s"
              .formatted(
                  name,
                  dataset,
                  delivery.loaded()
                      ? "it was loaded without them"
                      : "it was " + delivery.status().label()));
    }
    return place;
  }

  private Profile profile(Definition definition, Delivery delivery) {
    Map<String, ColumnStatistics> columns = new LinkedHashMap<>();
    new StoredStatistics(session, definition.dataset())
        .of(delivery.id())
        .forEach(
            stored ->
                columns.put(definition.fields().get(stored.field()).name(), stored.figures()));
    return new Profile(delivery.name(), Collections.unmodifiableMap(columns));
  }

  private int maxCategories(String table) {
    return project.datasets().stream()
        .filter(dataset -> dataset.name().equals(table))
        .mapToInt(dataset -> dataset.statistics().maxCategories())
        .findAny()
        .orElse(StatisticsSettings.DEFAULT_CATEGORIES);
  }
}
