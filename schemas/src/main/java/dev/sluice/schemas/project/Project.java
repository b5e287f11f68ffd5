package dev.sluice.schemas.project;

import static java.util.stream.Collectors.joining;

import dev.sluice.schemas.error.ConfigurationException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A project folder, read and validated.
 *
 * @param name the Postgres schema and the topic prefix
 * @param postgres the address of an external Postgres, as a {@code postgresql://} or JDBC URL
 * @param expectations how long each dataset with {@code expect_every} may go without data
 */
public record Project(
    String name,
    Path directory,
    ZoneId timeZone,
    KafkaSettings kafka,
    Optional<String> postgres,
    List<Dataset> datasets,
    List<MartQuery> marts,
    Sources sources,
    Map<String, Duration> expectations) {

  /** A project without sources. */
  public Project(
      String name,
      Path directory,
      ZoneId timeZone,
      KafkaSettings kafka,
      Optional<String> postgres,
      List<Dataset> datasets,
      List<MartQuery> marts) {
    this(name, directory, timeZone, kafka, postgres, datasets, marts, Sources.NONE, Map.of());
  }

  /**
   * Returns the project with the datasets that its sources have discovered. Of two discoveries of
   * one table, the later counts.
   *
   * @throws ConfigurationException if two tables would have one name, or a name cannot be used
   */
  public Project with(List<Discovery> discoveries) {
    Map<String, Discovery> found = new LinkedHashMap<>();
    for (Discovery discovery : discoveries) {
      String dataset = sources.datasetName(discovery);
      Discovery rival = found.put(dataset, discovery);
      if (rival != null && !rival.sameTable(discovery)) {
        throw new ConfigurationException(
            "Cannot load both %s of the source %s and %s of %s as the dataset '%s'. Read them through two sources, one with a 'prefix'"
                .formatted(
                    rival.origin(),
                    rival.source(),
                    discovery.origin(),
                    discovery.source(),
                    dataset));
      }
    }
    Map<String, Dataset> all = new LinkedHashMap<>();
    datasets.forEach(dataset -> all.put(dataset.name(), dataset));
    found.forEach((dataset, discovery) -> all.put(dataset, sources.dataset(discovery)));
    List<String> martNames = marts.stream().map(MartQuery::name).toList();
    found.forEach(
        (dataset, discovery) -> NameRules.discovered(dataset, discovery, all.keySet(), martNames));
    return withDatasets(List.copyOf(all.values()));
  }

  public Project withDatasets(List<Dataset> others) {
    return new Project(
        name, directory, timeZone, kafka, postgres, others, marts, sources, expectations);
  }

  public Project withMarts(List<MartQuery> others) {
    return new Project(
        name, directory, timeZone, kafka, postgres, datasets, others, sources, expectations);
  }

  /** Returns the dataset of that name, or fails with the names that there are. */
  public Dataset dataset(String name) {
    return datasets.stream()
        .filter(dataset -> dataset.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigurationException(
                    "Cannot find the dataset '%s' in sluice.yaml, which has: %s%s"
                        .formatted(
                            name,
                            datasets.stream().map(Dataset::name).collect(joining(", ")),
                            sources.isEmpty()
                                ? ""
                                : ". The datasets of sources exist once those have been read, and take no deliveries")));
  }
}
