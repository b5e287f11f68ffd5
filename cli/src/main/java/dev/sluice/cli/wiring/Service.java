package dev.sluice.cli.wiring;

import dev.sluice.cli.output.ProgressDisplay;
import dev.sluice.cli.output.Terminal;
import dev.sluice.ingest.stream.Feeds;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.project.Project;
import dev.sluice.web.Backend;
import dev.sluice.web.Listen;
import dev.sluice.web.Tokens;
import dev.sluice.web.WebServer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** What {@code serve} runs: the parts of its roles, started in order and stopped in reverse. */
public final class Service {
  /**
   * A file without a period is dated by its arrival, and would override events that overtook it.
   */
  private static final Duration HEAD_START_OF_FILES = Duration.ofSeconds(30);

  private final Project project;
  private final Terminal terminal;
  private final Set<Role> roles;
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final CompletableFuture<Boolean> stop = new CompletableFuture<>();
  private volatile BooleanSupplier ready = () -> false;

  /** A half of Sluice that can have processes of its own. */
  public enum Role {
    /** From the outside world to Kafka, with the API and the console. */
    INGEST,
    /** From Kafka to Postgres. */
    MARTS
  }

  public Service(Project project, Terminal terminal, Set<Role> roles) {
    this.project = project;
    this.terminal = terminal;
    this.roles = roles;
  }

  /** Serves until {@link #stop} is called. */
  public void run(Listen listen, Tokens tokens) {
    boolean ingests = roles.contains(Role.INGEST);
    WebServer web =
        new WebServer(
            new WebServer.Setup(
                project.name(), listen, tokens, ingests, registry, () -> ready.getAsBoolean()));
    try (web;
        Workshop workshop = new Workshop(project, terminal, registry)) {
      workshop.declare();
      Monitoring monitoring = workshop.monitor();
      BooleanSupplier building =
          roles.contains(Role.MARTS) ? workshop.sharedBuilder()::isReady : () -> true;
      // Requests that are under way need the rest, so the server stops first.
      try (web) {
        if (ingests) {
          monitoring.addSources(project);
          ingest(workshop, web);
        }
        ready = building;
        terminal.note("Serving on " + web.address());
        stop.join();
        ready = () -> false;
      }
    }
  }

  /** Makes {@link #run} return, once what is under way has ended. Any thread may call this. */
  public void stop() {
    stop.complete(true);
  }

  private void ingest(Workshop workshop, WebServer web) {
    Backend backend = workshop.backend();
    web.open(backend);
    // Whatever waits for a builder is in Kafka or at its source, and is found by the next start.
    AtomicBoolean givenUp = new AtomicBoolean();
    Runnable whileWaiting =
        () -> {
          if (givenUp.get()) {
            throw new UnreachableException("Sluice is stopping");
          }
        };
    CompletableFuture<Boolean> loaded =
        workshop.watch(whileWaiting, backend.readings().beside(new ProgressDisplay(terminal)));
    if (roles.contains(Role.MARTS)) {
      CompletableFuture.anyOf(stop, loaded)
          .completeOnTimeout(true, HEAD_START_OF_FILES.toSeconds(), TimeUnit.SECONDS)
          .join();
    }
    Feeds feeds = workshop.feeds(whileWaiting);
    feeds.follow();
    // In this order, so that no feed takes the end of its wait for a fault.
    var unused = stop.thenRun(feeds::stop).thenRun(() -> givenUp.set(true));
  }
}
