package dev.sluice.web;

import dev.sluice.schemas.error.ConfigurationException;
import io.javalin.Javalin;
import io.javalin.util.JavalinBindException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.function.BooleanSupplier;

/** Serves the probes and the metrics. */
public final class WebServer implements AutoCloseable {
  private final Javalin server;

  public WebServer(Listen listen, PrometheusMeterRegistry registry, BooleanSupplier ready) {
    server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.routes.get("/health/live", context -> context.result("live\n"));
              config.routes.get(
                  "/health/ready",
                  context -> {
                    boolean is = ready.getAsBoolean();
                    context.status(is ? 200 : 503).result(is ? "ready\n" : "not ready\n");
                  });
              config.routes.get(
                  "/metrics",
                  context ->
                      context
                          .contentType("text/plain; version=0.0.4; charset=utf-8")
                          .result(registry.scrape()));
            });
    try {
      server.start(listen.host(), listen.port());
    } catch (JavalinBindException e) {
      throw new ConfigurationException(
          "Cannot listen on %s:%d: the address is in use or not ours. Choose another with --listen"
              .formatted(listen.host(), listen.port()),
          e);
    }
  }

  public int port() {
    return server.port();
  }

  @Override
  public void close() {
    server.stop();
  }
}
