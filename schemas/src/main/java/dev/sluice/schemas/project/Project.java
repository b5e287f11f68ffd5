package dev.sluice.schemas.project;

import static java.util.stream.Collectors.joining;

import dev.sluice.schemas.error.ConfigurationException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * A project folder, read and validated.
 *
 * @param name the Postgres schema and the topic prefix
 * @param postgres the address of an external Postgres, as a {@code postgresql://} or JDBC URL
 */
public record Project(
    String name,
    Path directory,
    ZoneId timeZone,
    KafkaSettings kafka,
    Optional<String> postgres,
    List<Dataset> datasets,
    List<MartQuery> marts) {

  /** Returns the dataset of that name, or fails with the names that there are. */
  public Dataset dataset(String name) {
    return datasets.stream()
        .filter(dataset -> dataset.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigurationException(
                    "Cannot find the dataset '%s' in sluice.yaml, which has: %s"
                        .formatted(
                            name, datasets.stream().map(Dataset::name).collect(joining(", ")))));
  }
}
