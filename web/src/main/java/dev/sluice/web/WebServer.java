package dev.sluice.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.web.api.Api;
import dev.sluice.web.console.Console;
import dev.sluice.web.guard.Credentials;
import dev.sluice.web.guard.Guard;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinBindException;
import io.javalin.util.JavalinException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.server.handler.GracefulHandler;

/**
 * Serves the probes and the metrics from its start, and the API and the console once it is open.
 */
public final class WebServer implements AutoCloseable {
  /** How long requests that are under way may take when the server stops. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final Setup setup;
  private final Gate gate = new Gate();
  private final Credentials credentials;
  private final Console console;
  private final Javalin server;

  /**
   * What a server is made of.
   *
   * @param ingests whether it has the API and the console
   */
  public record Setup(
      String project,
      Listen listen,
      Tokens tokens,
      boolean ingests,
      PrometheusMeterRegistry registry,
      BooleanSupplier ready) {}

  public WebServer(Setup setup) {
    this.setup = setup;
    credentials = new Credentials(setup.tokens, setup.project);
    console = new Console(gate, credentials, setup.project);
    Listen listen = setup.listen;
    server = Javalin.create(this::configure);
    try {
      server.start(listen.host(), listen.port());
    } catch (JavalinBindException e) {
      throw new ConfigurationException(
          "Cannot listen on %s:%d: the address is in use or not ours. Choose another with --listen"
              .formatted(listen.host(), listen.port()),
          e);
    }
  }

  public void open(Backend backend) {
    gate.open(backend);
  }

  public String address() {
    return "http://" + setup.listen.host() + ":" + server.port();
  }

  /** Takes no more requests, and lets those under way finish. */
  @Override
  public void close() {
    gate.close();
    try {
      server.stop();
    } catch (JavalinException outlasted) {
      // Those that are cut off have been promised nothing.
    }
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.http.prefer405over404 = true;
    config.jetty.modifyServer(
        jetty -> {
          jetty.setStopTimeout(GRACE.toMillis());
          jetty.insertHandler(new GracefulHandler());
        });
    RoutesConfig routes = config.routes;

    routes.before(new Guard(credentials, setup.listen));
    routes.exception(HttpResponseException.class, this::fail);
    routes.exception(Exception.class, this::fail);
    routes.get("/health/live", request -> request.result("live\n"));
    routes.get(
        "/health/ready",
        request -> {
          boolean ready = setup.ready.getAsBoolean();
          request.status(ready ? 200 : 503).result(ready ? "ready\n" : "not ready\n");
        });
    routes.get(
        "/metrics",
        request ->
            request
                .contentType("text/plain; version=0.0.4; charset=utf-8")
                .result(setup.registry.scrape()));
    if (setup.ingests) {
      Api.addTo(routes, gate);
      console.addTo(routes);
    }
  }

  private void fail(Exception thrown, Context request) {
    Failure failure = Failure.answer(thrown, request);
    if (setup.ingests
        && Objects.requireNonNullElse(request.header("Accept"), "").contains("text/html")
        && !request.path().startsWith("/v1/")) {
      console.show(failure, request);
    } else {
      request
          .contentType("application/problem+json")
          .result((Json.write(failure) + "\n").getBytes(UTF_8));
    }
  }
}
