package dev.sluice.schemas.project;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A project's sources, and the settings that await the datasets which they discover. */
public final class Sources {
  public static final Sources NONE = new Sources(List.of(), Map.of(), ZoneOffset.UTC);

  private final List<SourceSettings> all;
  private final Map<String, Setting> datasetEntries;
  private final ZoneId zone;

  Sources(List<SourceSettings> all, Map<String, Setting> datasetEntries, ZoneId zone) {
    this.all = all;
    this.datasetEntries = datasetEntries;
    this.zone = zone;
  }

  /** Returns the sources in the order written. */
  public List<SourceSettings> all() {
    return all;
  }

  public boolean isEmpty() {
    return all.isEmpty();
  }

  public Optional<SourceSettings> find(String source) {
    return all.stream().filter(each -> each.name().equals(source)).findFirst();
  }

  /** Returns the name of a discovery's dataset: the prefix, then its own name in plain letters. */
  public String datasetName(Discovery discovery) {
    String plain = discovery.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]+", "_");
    return (find(discovery.source()).orElseThrow().prefix() + plain).replaceFirst("^_+", "");
  }

  /**
   * Returns a discovery's dataset, with the settings of the entry of that name. Each column has the
   * source's field as its one {@code from}; an excluded field has no column.
   *
   * @throws ConfigurationException if the settings do not fit, or a name cannot be used
   */
  public Dataset dataset(Discovery discovery) {
    String name = datasetName(discovery);
    return SourceDatasetSection.read(
        name, discovery, Optional.ofNullable(datasetEntries.get(name)), zone);
  }

  /** Says which entries under {@code datasets} add settings to none of these datasets. */
  public List<String> unusedSettings(List<Dataset> datasets) {
    return datasetEntries.keySet().stream()
        .filter(name -> datasets.stream().map(Dataset::name).noneMatch(name::equals))
        .map(
            name ->
                "datasets."
                    + name
                    + " is not in use: it lacks 'mode' or 'columns', and no source has delivered a table of that name")
        .toList();
  }

  /** Returns the names under a dataset's {@code exclude} that match none of the source's fields. */
  public List<String> unmatchedExclusions(Discovery discovery) {
    return Optional.ofNullable(datasetEntries.get(datasetName(discovery)))
        .map(entry -> SourceDatasetSection.unmatchedExclusions(discovery, entry))
        .orElse(List.of());
  }
}
