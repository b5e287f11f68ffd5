package dev.sluice.cli.command;

import static java.util.Objects.requireNonNull;

import dev.sluice.cli.wiring.Workshop;
import dev.sluice.schemas.project.Project;
import dev.sluice.web.Listen;
import dev.sluice.web.WebServer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Load what is pending, then stay up for other commands, with probes and metrics.")
final class ServeCommand extends ProjectCommand {
  private static final Duration SHUTDOWN_LIMIT = Duration.ofSeconds(25);

  @Option(names = "--listen", paramLabel = "HOST:PORT", description = "Default: 127.0.0.1:8080.")
  String listen = "127.0.0.1:8080";

  @Override
  int run(Project project) {
    Listen address =
        Listen.parse(listen, Optional.ofNullable(sluice.environment.get("SLUICE_TOKEN")));
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    AtomicReference<BooleanSupplier> ready = new AtomicReference<>(() -> false);
    CompletableFuture<Boolean> stop = new CompletableFuture<>();
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    try (WebServer web =
            new WebServer(address, registry, () -> requireNonNull(ready.get()).getAsBoolean());
        Workshop workshop = new Workshop(project, sluice.terminal, registry)) {
      workshop.declare();
      workshop.monitor();
      workshop.watch(workshop.builder()::checkHealth);
      workshop.feeds(() -> {}).follow();
      ready.set(workshop.builder()::isReady);
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    stop.complete(true);
                    stopped
                        .completeOnTimeout(false, SHUTDOWN_LIMIT.toSeconds(), TimeUnit.SECONDS)
                        .join();
                  }));
      sluice.terminal.note("Serving on http://" + address.host() + ":" + web.port());
      stop.join();
      return Sluice.DONE;
    } finally {
      stopped.complete(true);
    }
  }
}
