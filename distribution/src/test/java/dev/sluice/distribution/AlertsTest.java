package dev.sluice.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertsTest {
  private static final Path CASES =
      Programs.ROOT.resolve("distribution/src/test/resources/alerts-test.yaml");

  @Test
  void everyAlertHasAnEntryInTheRunbookAndACaseThatFiresIt() throws IOException {
    List<JsonNode> rules =
        Documents.parse(Files.readString(Documents.CHART.resolve("files/alerts.yaml")))
            .first()
            .findParents("alert");
    List<String> fired =
        Documents.parse(Files.readString(CASES)).first().findParents("exp_alerts").stream()
            .map(test -> test.path("alertname").asText())
            .toList();
    List<String> runbook = Files.readAllLines(Programs.ROOT.resolve("docs/monitoring.md"));

    assertThat(rules)
        .isNotEmpty()
        .allSatisfy(
            rule -> {
              String alert = rule.path("alert").asText();
              assertThat(fired).contains(alert);
              assertThat(runbook).contains("### " + alert);
              assertThat(rule.at("/annotations/runbook_url").asText())
                  .isEqualTo("docs/monitoring.md#" + alert.toLowerCase(Locale.ROOT));
            });
  }

  @Test
  @Tag("extended")
  void alertsAreQuietWhileAllIsWellAndThenFire(@TempDir Path folder) throws Exception {
    Programs.require("promtool");
    try (Programs programs = new Programs(folder)) {
      assertThat(programs.run("promtool", "test", "rules", CASES).succeeded()).contains("SUCCESS");
    }
  }
}
