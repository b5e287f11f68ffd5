package dev.sluice.cli.command;

import dev.sluice.cli.wiring.Service;
import dev.sluice.schemas.project.Project;
import dev.sluice.web.Listen;
import dev.sluice.web.Tokens;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description =
        "Stay up: load what arrives, and serve the HTTP API, the console and the metrics.")
final class ServeCommand extends ProjectCommand {
  /** Within the 30 seconds that Kubernetes grants by default. */
  private static final Duration SHUTDOWN_LIMIT = Duration.ofSeconds(25);

  @Option(names = "--listen", paramLabel = "HOST:PORT", description = "Default: 127.0.0.1:8080.")
  String listen = "127.0.0.1:8080";

  @Option(
      names = "--role",
      paramLabel = "ingest|marts",
      description = "Run one half alone: into Kafka, or from Kafka to Postgres.")
  Optional<Service.Role> role = Optional.empty();

  @Override
  int run(Project project) {
    Tokens tokens = Tokens.from(sluice.environment);
    Listen address = Listen.parse(listen, tokens.full());
    Service service =
        new Service(
            project,
            sluice.terminal,
            role.map(EnumSet::of).orElse(EnumSet.allOf(Service.Role.class)));
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  service.stop();
                  stopped
                      .completeOnTimeout(false, SHUTDOWN_LIMIT.toSeconds(), TimeUnit.SECONDS)
                      .join();
                }));
    try {
      service.run(address, tokens);
      return Sluice.DONE;
    } finally {
      stopped.complete(true);
    }
  }
}
