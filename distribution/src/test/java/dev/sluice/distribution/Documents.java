package dev.sluice.distribution;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.Yaml;

/** The documents of a YAML stream, such as a chart's rendered resources. */
record Documents(List<JsonNode> all) {
  static final ObjectMapper JSON = new ObjectMapper();
  static final Path CHART = Programs.ROOT.resolve("helm/sluice");
  static final Path PRODUCTION = CHART.resolve("ci/production-values.yaml");
  static final Path MINIMAL = CHART.resolve("ci/minimal-values.yaml");

  static Documents parse(String yaml) {
    List<JsonNode> all = new ArrayList<>();
    new Yaml().loadAll(yaml).forEach(document -> all.add(JSON.valueToTree(document)));
    return new Documents(all);
  }

  static Documents render(Programs programs, Object... options)
      throws IOException, InterruptedException {
    return parse(
        programs
            .run("helm", "template", "shop", CHART, "-n", "shop", List.of(options))
            .succeeded());
  }

  JsonNode first() {
    return all.get(0);
  }

  JsonNode first(String kind) {
    return all.stream()
        .filter(resource -> resource.path("kind").asText().equals(kind))
        .findFirst()
        .orElseThrow();
  }
}
