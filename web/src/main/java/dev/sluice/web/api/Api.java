package dev.sluice.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.Json;
import dev.sluice.web.Gate;
import dev.sluice.web.page.Resources;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;

/** The routes under {@code /v1}. */
public final class Api {
  private Api() {}

  public static void addTo(RoutesConfig routes, Gate gate) {
    DeliveryCalls deliveries = new DeliveryCalls(gate);
    routes.post("/v1/datasets/{dataset}/events", gate.to(new EventCalls(gate)::post));
    routes.post("/v1/datasets/{dataset}/deliveries", gate.to(deliveries::post));
    routes.get("/v1/datasets/{dataset}/uploads/{upload}", gate.to(deliveries::get));
    routes.get("/v1/status", gate.to((request, backend) -> answer(request, 200, backend.status())));
    routes.get(
        "/v1/openapi.yaml",
        request ->
            request
                .contentType("application/yaml")
                .result(Resources.text(Api.class, "openapi.yaml").getBytes(UTF_8)));
  }

  static void answer(Context request, int status, Object body) {
    request
        .status(status)
        .contentType("application/json")
        .result((Json.write(body) + "\n").getBytes(UTF_8));
  }
}
