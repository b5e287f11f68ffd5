package dev.sluice.distribution;

import static dev.sluice.distribution.Documents.CHART;
import static dev.sluice.distribution.Documents.MINIMAL;
import static dev.sluice.distribution.Documents.PRODUCTION;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("extended")
class ChartTest {
  private Programs programs;

  @BeforeEach
  void findHelm(@TempDir Path folder) {
    Programs.require("helm");
    programs = new Programs(folder);
  }

  @Test
  void passesTheLintWithEachExample() throws Exception {
    for (Path values : List.of(MINIMAL, PRODUCTION)) {
      assertThat(programs.run("helm", "lint", "--strict", CHART, "-f", values).succeeded())
          .contains("0 chart(s) failed");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "project.existingConfigMap=other, Cannot use project.existingConfigMap together with",
    "kafka.properties.sasl\\.jaas\\.config=open, sasl.jaas.config",
    "marts.replicas=9, marts.autoscaling.maxReplicas",
    "ingest.replica=3, replica",
    "monitoring.prometheusRule.disabledAlerts={SluiceTypo}, there is no alert SluiceTypo"
  })
  void refusesValuesThatCannotWork(String setting, String message) throws Exception {
    Programs.Result result =
        programs.run("helm", "template", CHART, "-f", PRODUCTION, "--set", setting);

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).contains(message);
  }

  @Test
  void narrowsTheAlertsToItsReleaseAndLeavesTheReplicasToTheAutoscaler() throws Exception {
    Path values =
        programs.write(
            "values.yaml",
            """
        monitoring: {prometheusRule: {disabledAlerts: [SluiceHeapTight]}}
        kafka: {properties: {metadata.max.age.ms: 3000000}}
        """);
    Documents chart = Documents.render(programs, "-f", PRODUCTION, "-f", values);

    JsonNode rules = chart.first("PrometheusRule");
    assertThat(rules.findValuesAsText("alert"))
        .contains("SluiceStalled")
        .doesNotContain("SluiceHeapTight");
    assertThat(rules.findValuesAsText("expr"))
        .allSatisfy(
            expression ->
                assertThat(expression)
                    .contains("sluice=\"shop/shop-sluice\"")
                    .doesNotContain("sluice!="));
    assertThat(chart.first("ServiceMonitor").findValuesAsText("replacement"))
        .containsExactly("shop/shop-sluice");
    assertThat(chart.first("StatefulSet").path("spec").has("replicas")).isFalse();
    assertThat(chart.first("StatefulSet").findValuesAsText("value")).contains("3000000");
  }
}
