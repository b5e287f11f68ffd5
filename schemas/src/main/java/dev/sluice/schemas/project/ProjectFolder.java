package dev.sluice.schemas.project;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.schemas.error.ConfigurationException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads and validates a project: {@code sluice.yaml} and {@code marts/*.sql}. */
public final class ProjectFolder {
  private static final List<String> KEYS =
      List.of("name", "time_zone", "kafka", "postgres", "datasets", "sources");
  private static final List<String> KAFKA_KEYS =
      List.of("bootstrap_servers", "properties", "partitions");
  private static final int MAX_PARTITIONS = 256;
  private static final String POSTGRES_URL = "(?s)(postgres(ql)?://|jdbc:postgresql:).*";
  private static final String POSTGRES_MEND =
      "Write the address as postgresql://user@host:port/database or as a JDBC URL";

  private ProjectFolder() {}

  /**
   * Returns the project, with its datasets in the order written and its marts by name.
   *
   * @param environment fills {@code ${NAME}}, and may hold {@code SLUICE_KAFKA} and {@code
   *     SLUICE_POSTGRES}
   * @throws ConfigurationException with the file, line and key of the first fault
   */
  public static Project read(Path directory, Map<String, String> environment) {
    Path file = directory.resolve("sluice.yaml").normalize();
    if (!Files.exists(file)) {
      throw new ConfigurationException(
          "Cannot find %s; name the project's folder with -p".formatted(file.toAbsolutePath()));
    }
    return read(directory, file, text(file), environment);
  }

  /**
   * The same, with other text in the place of {@code sluice.yaml}. Messages name the given file.
   */
  public static Project read(
      Path directory, Path file, String yaml, Map<String, String> environment) {
    Section root = new Section(Setting.parse(file, yaml, environment), KEYS, List.of());
    String name = root.require("name").as(NameRules::project);
    ZoneId zone = root.find("time_zone").map(ProjectFolder::zone).orElse(ZoneId.of("UTC"));
    List<SourceSettings> sources = new ArrayList<>();
    root.find("sources")
        .map(Setting::entries)
        .orElse(Map.of())
        .forEach((source, setting) -> sources.add(SourceSection.read(source, setting)));
    Map<String, Setting> entries =
        sources.isEmpty()
            ? root.require("datasets").entries()
            : root.find("datasets").map(Setting::entries).orElse(Map.of());
    List<Dataset> datasets = new ArrayList<>();
    entries.forEach(
        (dataset, setting) -> {
          setting.locate(() -> NameRules.table(dataset, entries.keySet()));
          if (!sources.isEmpty() && SourceDatasetSection.onlyAddsSettings(setting)) {
            SourceDatasetSection.section(setting);
          } else {
            datasets.add(DatasetSection.read(dataset, setting, zone));
          }
        });
    return new Project(
        name,
        directory.toAbsolutePath().normalize(),
        zone,
        kafka(root.find("kafka"), environment),
        postgres(root.find("postgres"), variable(environment, "SLUICE_POSTGRES")),
        List.copyOf(datasets),
        marts(directory.resolve("marts").normalize(), entries.keySet()),
        sources.isEmpty() ? Sources.NONE : new Sources(List.copyOf(sources), entries, zone),
        Expectation.read(entries));
  }

  /** Returns the project with the marts that its folder holds now. */
  public static Project withPresentMarts(Project project) {
    return project.withMarts(
        marts(
            project.directory().resolve("marts"),
            project.datasets().stream().map(Dataset::name).collect(toSet())));
  }

  private static ZoneId zone(Setting setting) {
    String name = setting.nonEmptyText();
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(name::equalsIgnoreCase)
              .findAny()
              .orElse(name));
    } catch (DateTimeException e) {
      throw setting.invalid("name a zone such as Europe/Oslo or UTC, or an offset such as -04:00");
    }
  }

  private static KafkaSettings kafka(Optional<Setting> setting, Map<String, String> environment) {
    Optional<String> override = variable(environment, "SLUICE_KAFKA");
    BuilderSettings builder = BuilderSettings.read(environment);
    if (setting.isEmpty() || !setting.get().isMap()) {
      return new KafkaSettings(
          override.or(() -> setting.map(ProjectFolder::servers)),
          KafkaSettings.properties(Map.of(), environment),
          KafkaSettings.DEFAULT_PARTITIONS,
          builder);
    }
    Section section = new Section(setting.get(), KAFKA_KEYS, List.of());
    return new KafkaSettings(
        override.or(() -> section.find("bootstrap_servers").map(ProjectFolder::servers)),
        KafkaSettings.properties(section.textEntries("properties"), environment),
        section
            .find("partitions")
            .map(partitions -> (int) partitions.number(1, MAX_PARTITIONS))
            .orElse(KafkaSettings.DEFAULT_PARTITIONS),
        builder);
  }

  private static String servers(Setting setting) {
    if (setting.items().isEmpty()) {
      throw setting.error("The list is empty; name a broker as host:port or remove the key");
    }
    return setting.items().stream().map(Setting::nonEmptyText).collect(joining(","));
  }

  /** The address may hold a password, so no message shows it. */
  private static Optional<String> postgres(Optional<Setting> setting, Optional<String> override) {
    if (override.isPresent()) {
      if (!override.get().matches(POSTGRES_URL)) {
        throw new ConfigurationException("SLUICE_POSTGRES: " + POSTGRES_MEND);
      }
      return override;
    }
    return setting.map(ProjectFolder::postgresUrl);
  }

  static String postgresUrl(Setting setting) {
    if (setting.isMap() || !setting.text().matches(POSTGRES_URL)) {
      throw setting.error(POSTGRES_MEND);
    }
    return setting.text();
  }

  static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  private static List<MartQuery> marts(Path folder, Set<String> datasets) {
    try (Stream<Path> files = Files.list(folder)) {
      Set<String> taken = new HashSet<>(datasets);
      List<MartQuery> marts = new ArrayList<>();
      for (Path file : files.sorted().toList()) {
        if (file.getFileName().toString().matches("(?i)[^.#~].*\\.sql")) {
          marts.add(mart(file, datasets, taken));
        }
      }
      return List.copyOf(marts);
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw new ConfigurationException("Cannot list the folder " + folder + ": " + e, e);
    }
  }

  private static MartQuery mart(Path file, Set<String> datasets, Set<String> taken) {
    String name = file.getFileName().toString().replaceFirst("\\.[^.]*$", "");
    try {
      NameRules.table(name, datasets);
    } catch (ConfigurationException e) {
      throw new ConfigurationException(file + ": " + e.getMessage(), e);
    }
    if (!taken.add(name)) {
      throw new ConfigurationException(
          "%s: A dataset or another mart is already named '%s'; rename the file"
              .formatted(file, name));
    }
    String sql = text(file);
    if (sql.isBlank()) {
      throw new ConfigurationException(file + ": The file is empty; write one SELECT in it");
    }
    return new MartQuery(name, sql);
  }

  public static String text(Path file) {
    try {
      return Files.readString(file).replaceFirst("^\uFEFF", "");
    } catch (NoSuchFileException e) {
      throw new ConfigurationException("Cannot find " + file, e);
    } catch (CharacterCodingException e) {
      throw new ConfigurationException("Cannot read " + file + ": save it as UTF-8", e);
    } catch (IOException e) {
      throw new ConfigurationException("Cannot read " + file + ": " + e, e);
    }
  }
}
