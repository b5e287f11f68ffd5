package dev.sluice.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("extended")
class ComposeTest {
  @Test
  void isValidWithPortsOnLoopbackAndFilesThatExist(@TempDir Path folder) throws Exception {
    Programs.require("docker-compose");
    try (Programs programs = new Programs(folder)) {
      JsonNode services =
          Documents.parse(
                  programs
                      .run(
                          "docker-compose",
                          "-f",
                          Programs.ROOT.resolve("docker-compose.yml"),
                          "config")
                      .succeeded())
              .first()
              .path("services");

      assertThat(services.findParents("published"))
          .hasSize(4)
          .allSatisfy(port -> assertThat(port.path("host_ip").asText()).isEqualTo("127.0.0.1"));
      assertThat(services.findParents("bind"))
          .isNotEmpty()
          .allSatisfy(mount -> assertThat(Path.of(mount.path("source").asText())).exists());
    }
  }

  @Test
  void itsPrometheusSettingsAreValid(@TempDir Path folder) throws Exception {
    Programs.require("promtool");
    Files.copy(Programs.ROOT.resolve("compose/prometheus.yml"), folder.resolve("prometheus.yml"));
    Files.copy(Documents.CHART.resolve("files/alerts.yaml"), folder.resolve("alerts.yaml"));
    try (Programs programs = new Programs(folder)) {
      assertThat(programs.run("promtool", "check", "config", "prometheus.yml").succeeded())
          .contains("1 rule files found");
    }
  }
}
