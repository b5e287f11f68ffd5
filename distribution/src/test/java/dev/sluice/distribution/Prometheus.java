package dev.sluice.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;

/** A real Prometheus with the chart's rules, which labels pods as the ServiceMonitor does. */
final class Prometheus {
  static final String DEPLOYMENT = "shop/shop-sluice";

  private final int port;

  Prometheus(Programs programs, Documents chart, List<Pod> pods) throws IOException {
    port = Programs.freePort();
    programs.write("rules.json", chart.first("PrometheusRule").path("spec").toPrettyString());
    programs.write(
        "prometheus.yml",
        """
        global: {scrape_interval: 3s}
        rule_files: [rules.json]
        scrape_configs:
          - job_name: sluice
            static_configs: [%s]
        """
            .formatted(
                pods.stream()
                    .map(
                        pod ->
                            "{targets: ['127.0.0.1:%d'], labels: {sluice: %s, role: %s, instance: %s}}"
                                .formatted(pod.port, DEPLOYMENT, pod.role(), pod.name))
                    .collect(joining(", "))));
    programs.start(
        "prometheus",
        Map.of(),
        "prometheus",
        "--config.file=prometheus.yml",
        "--storage.tsdb.path=series",
        "--web.listen-address=127.0.0.1:" + port);
  }

  /** Returns the present value of each series of an expression. */
  List<Double> query(String expression) throws IOException, InterruptedException {
    return get("query?query=" + URLEncoder.encode(expression, UTF_8))
        .path("result")
        .valueStream()
        .map(series -> series.at("/value/1").asDouble())
        .toList();
  }

  /** Returns the name of every metric that it has scraped. */
  List<String> names() throws IOException, InterruptedException {
    return get("label/__name__/values").valueStream().map(JsonNode::asText).toList();
  }

  private JsonNode get(String path) throws IOException, InterruptedException {
    HttpResponse<String> answer = Http.send(Http.to(port, "/api/v1/" + path));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return Documents.JSON.readTree(answer.body()).path("data");
  }
}
