package dev.sluice.cli.wiring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.builder.table.Tables;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Locks;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Discoveries;
import dev.sluice.ingest.singer.target.PostgresTarget;
import dev.sluice.ingest.singer.target.TargetSettings;
import dev.sluice.ingest.source.Declarer;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Discovery;
import dev.sluice.schemas.project.KafkaSettings;
import dev.sluice.schemas.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** The project that stands behind {@code target-postgres}: one for each database and schema. */
public final class TargetProject {
  private TargetProject() {}

  /** Makes its folder, with a {@code sluice.yaml} by which the other commands find the tables. */
  public static Project of(TargetSettings settings, Map<String, String> environment) {
    String address = new Database(settings.url(), settings.schema(), ZoneOffset.UTC).address();
    Path folder =
        variable(environment, "XDG_STATE_HOME")
            .map(Path::of)
            .orElseGet(
                () ->
                    Path.of(
                        variable(environment, "HOME").orElse(System.getProperty("user.home")),
                        ".local",
                        "state"))
            .resolve("sluice/targets")
            .resolve(
                settings.schema()
                    + "-"
                    + UUID.nameUUIDFromBytes(address.getBytes(UTF_8)).toString().substring(0, 8))
            .toAbsolutePath();
    try {
      Files.writeString(
          Files.createDirectories(folder).resolve("sluice.yaml"),
          """
          # Written by target-postgres for %s. Give the password in SLUICE_POSTGRES.
          name: "%s"
          postgres: "${SLUICE_POSTGRES}"
          sources: {%s: {singer: ["true"]}}
          """
              .formatted(address, settings.schema(), PostgresTarget.SOURCE));
    } catch (IOException e) {
      throw new ConfigurationException(
          "Cannot write to "
              + folder
              + ": "
              + e
              + ". Set XDG_STATE_HOME to a folder for Sluice's state",
          e);
    }
    return new Project(
        settings.schema(),
        folder,
        ZoneOffset.UTC,
        new KafkaSettings(
            variable(environment, "SLUICE_KAFKA"), Map.of(), KafkaSettings.DEFAULT_PARTITIONS),
        Optional.of(settings.url()),
        List.of(),
        List.of());
  }

  /**
   * Returns what makes tables under exactly the names given, and leaves the schema's marts alone.
   */
  public static Declarer declarer(Project project, Session session, Consumer<String> say) {
    return discoveries -> {
      List<Dataset> datasets = discoveries.stream().map(Discovery::dataset).toList();
      Locks.holding(
          session,
          Locks.Purpose.SETUP,
          () -> {
            new Tables(session).declare(project.withDatasets(datasets)).forEach(say);
            discoveries.forEach(
                discovery -> new Discoveries(session).save(discovery.name(), discovery));
          });
      return datasets;
    };
  }

  private static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }
}
