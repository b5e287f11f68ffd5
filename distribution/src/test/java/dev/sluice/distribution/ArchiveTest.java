package dev.sluice.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 3, unit = TimeUnit.MINUTES)
class ArchiveTest {
  @TempDir Path folder;

  @Test
  void theImageHasTheLaunchersButNoServers() throws Exception {
    try (Programs programs = new Programs(folder)) {
      Path bin = programs.unpackImage();
      Path link = Files.createSymbolicLink(folder.resolve("linked"), bin.resolve("target-csv"));
      assertThat(programs.run(link, "--help").succeeded()).startsWith("Usage: sluice target-csv");
      assertThat(programs.run(bin.resolve("sluice"), "--version").succeeded())
          .containsPattern("^sluice \\d+\\.\\d+");

      programs.write(
          "sluice.yaml", "name: shop\ndatasets: {facts: {mode: append, columns: {n: integer}}}");
      Programs.Result run =
          programs.run(Map.of("SLUICE_LOG_FORMAT", "json"), bin.resolve("sluice"), "run");
      assertThat(run.exitCode()).isEqualTo(2);
      JsonNode line = Documents.JSON.readTree(run.err());
      assertThat(line.path("level").asText()).isEqualTo("ERROR");
      assertThat(line.path("message").asText()).endsWith("has none. Set SLUICE_KAFKA");
    }
  }

  @Test
  @Tag("extended")
  void servesTheComposeExampleOnItsOwnServersOutsideTheRepository() throws Exception {
    Programs.require("curl");
    try (Programs programs = new Programs(folder)) {
      Path sluice = programs.unpack().resolve("sluice");
      programs.run("cp", "-R", Programs.ROOT.resolve("compose/project"), "project").succeeded();
      int port = Programs.freePort();
      Map<String, String> token = Map.of("SLUICE_TOKEN", "made-up-token");
      Process serve =
          programs.start(
              "serve", token, sluice, "serve", "-p", "project", "--listen", "127.0.0.1:" + port);
      programs.start(
          "traffic",
          token,
          "sh",
          Programs.ROOT.resolve("compose/traffic.sh"),
          "http://127.0.0.1:" + port);

      await()
          .atMost(Duration.ofMinutes(2))
          .ignoreExceptions()
          .until(
              () ->
                  Http.send(Http.to(port, "/metrics"))
                      .body()
                      .matches("(?s).*orders\",outcome=\"inserted\"} [1-9].*"));
      assertThat(programs.run(sluice, "sql", "-p", "project", "SELECT name FROM sales").succeeded())
          .contains("Teapot");
      serve.destroy();
      serve.waitFor();
    }
  }
}
