package dev.sluice.cli.wiring;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.embedded.EmbeddedPostgres;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Project;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A project's Postgres and Kafka: the external ones that it names, or else embedded ones. */
public final class Stack implements AutoCloseable {
  private final Project project;
  private final Path stateDirectory;
  private @Nullable EmbeddedPostgres postgres;
  private @Nullable CompletableFuture<EmbeddedKafka> kafka;

  public Stack(Project project) {
    this(project, project.directory().resolve(".sluice"));
  }

  public Stack(Project project, Path stateDirectory) {
    this.project = project;
    this.stateDirectory = stateDirectory;
  }

  Path streamsDirectory() {
    return project.kafka().builder().stateDirectory().orElse(stateDirectory.resolve("streams"));
  }

  /** Tells whether Postgres can hold anything of the project, without starting it. */
  public boolean hasDatabase() {
    return project.postgres().isPresent() || EmbeddedPostgres.exists(stateDirectory);
  }

  public Database database() {
    if (project.postgres().isEmpty() && postgres == null) {
      requireServers("SLUICE_POSTGRES");
      postgres = EmbeddedPostgres.join(stateDirectory);
    }
    return new Database(
        project.postgres().orElseGet(() -> requireNonNull(postgres).url()),
        project.name(),
        project.timeZone());
  }

  /** Lets an embedded Kafka start while other work goes on. */
  void startKafka() {
    if (project.kafka().bootstrapServers().isEmpty() && kafka == null) {
      requireServers("SLUICE_KAFKA");
      kafka =
          CompletableFuture.supplyAsync(
              () -> EmbeddedKafka.join(stateDirectory), task -> new Thread(task).start());
    }
  }

  Cluster cluster() {
    startKafka();
    return cluster(
        project
            .kafka()
            .bootstrapServers()
            .orElseGet(() -> requireNonNull(kafka).join().bootstrapServers()));
  }

  /** Returns the way to Kafka, unless that is embedded and not running. */
  public Optional<Cluster> runningCluster() {
    return project
        .kafka()
        .bootstrapServers()
        .or(() -> EmbeddedKafka.running(stateDirectory))
        .map(this::cluster);
  }

  @Override
  public void close() {
    // A broker that failed to start has been reported by whoever needed it.
    CompletableFuture<?> kafkaClosed =
        kafka == null
            ? CompletableFuture.completedFuture(true)
            : kafka.thenAcceptAsync(EmbeddedKafka::close, task -> new Thread(task).start());
    try {
      if (postgres != null) {
        postgres.close();
      }
    } finally {
      kafkaClosed.handle((done, failure) -> true).join();
    }
  }

  private Cluster cluster(String bootstrapServers) {
    return new Cluster(bootstrapServers, project.kafka().properties());
  }

  private static void requireServers(String variable) {
    if (Stack.class.getResource("/kafka/Kafka.class") == null) {
      throw new ConfigurationException(
          "Cannot start a server: this copy of Sluice, like the container image, has none. Set "
              + variable);
    }
  }
}
