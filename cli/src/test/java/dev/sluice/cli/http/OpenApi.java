package dev.sluice.cli.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.sluice.web.api.Api;
import dev.sluice.web.page.Resources;
import java.net.http.HttpResponse;
import java.util.Locale;
import org.yaml.snakeyaml.Yaml;

/** The API's published description. */
final class OpenApi {
  private static final JsonNode DOCUMENT =
      new ObjectMapper()
          .valueToTree(new Yaml().<Object>load(Resources.text(Api.class, "openapi.yaml")));
  private static final JsonSchemaFactory SCHEMAS =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012);

  private OpenApi() {}

  /** Fails unless the document has the answer's path, status, type and shape. */
  static void check(HttpResponse<String> response) {
    JsonNode described =
        DOCUMENT.required("paths").properties().stream()
            .filter(
                path ->
                    response.uri().getPath().matches(path.getKey().replaceAll("\\{\\w+}", "[^/]+")))
            .findFirst()
            .orElseThrow()
            .getValue()
            .required(response.request().method().toLowerCase(Locale.ROOT))
            .required("responses")
            .path(Integer.toString(response.statusCode()));
    assertThat(described.isObject())
        .as("%d is described: %s", response.statusCode(), response.body())
        .isTrue();
    JsonNode content =
        (described.has("$ref")
                ? DOCUMENT.requiredAt(described.get("$ref").asText().substring(1))
                : described)
            .required("content")
            .required(
                response
                    .headers()
                    .firstValue("Content-Type")
                    .orElseThrow()
                    .replaceFirst(";.*", ""));
    if (content.get("schema") instanceof ObjectNode schema) {
      assertThat(
              SCHEMAS
                  .getSchema(
                      schema.deepCopy().<JsonNode>set("components", DOCUMENT.get("components")))
                  .validate(response.body(), InputFormat.JSON))
          .isEmpty();
    }
  }
}
