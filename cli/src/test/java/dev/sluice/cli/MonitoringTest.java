package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epochs;
import dev.sluice.catalog.kafka.TopicCheck;
import dev.sluice.catalog.metrics.KafkaGauges;
import dev.sluice.catalog.metrics.LedgerGauges;
import dev.sluice.catalog.metrics.Sampler;
import dev.sluice.embedded.TestServices;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 3, unit = TimeUnit.MINUTES)
class MonitoringTest {
  private static final String DATASET =
      "datasets: {facts: {mode: append, columns: {n: integer}, expect_every: %s}}";

  private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  private TestProject project;

  @BeforeEach
  void define(@TempDir Path directory) {
    project = new TestProject(directory, DATASET.formatted("26 hours"));
  }

  @AfterEach
  void stop() throws Exception {
    project.close();
  }

  @Test
  void gaugesFollowTheLedgerAndTheTopics() {
    project.write("marts/shares.sql", "SELECT 1 / n AS share FROM facts");
    project.serving();
    try (Session session = project.database().connect();
        Cluster cluster = new Cluster(TestServices.kafka(), Map.of());
        Sampler ledger =
            new Sampler(
                "postgres", new LedgerGauges(project.database(), project.project()), registry);
        Sampler kafka =
            new Sampler(
                "kafka",
                new KafkaGauges(project.database(), cluster, project.project()),
                registry)) {
      session.execute(
          "UPDATE "
              + session.names().meta("definitions")
              + " SET declared_at = now() - interval '48 hours'");
      project.deliver("facts", "a.csv", "n\nnone\n").expect(1);
      ledger.sample();
      assertThat(gauge("dataset_expected_seconds")).isEqualTo(26 * 3600);
      assertThat(gauge("dataset_age_seconds")).isBetween(48 * 3600.0, 49 * 3600.0);
      assertThat(gauge("dataset_refused_deliveries")).isEqualTo(1);
      assertThat(gauge("mart_stale")).isZero();
      assertThat(gauge("mart_age_seconds")).isZero();

      project.deliver("facts", "a.csv", "n\n0\n");
      ledger.sample();
      assertThat(gauge("dataset_age_seconds")).isLessThan(3600);
      assertThat(gauge("dataset_refused_deliveries")).isZero();
      assertThat(gauge("mart_stale")).isEqualTo(1);
      assertThat(gauge("mart_age_seconds")).isPositive();

      kafka.sample();
      assertThat(gauge("topic_faults")).isZero();
      String topic = project.name + ".events.other";
      cluster.await(
          cluster
              .admin()
              .createTopics(
                  List.of(
                      new NewTopic(topic, 2, (short) 1)
                          .configs(Map.of("cleanup.policy", "compact"))))
              .all());
      await()
          .untilAsserted(
              () ->
                  assertThat(new TopicCheck(cluster).faults(Epochs.current(session).orElseThrow()))
                      .containsExactly(
                          "The topic " + topic + " has cleanup.policy=compact, and needs delete"));

      session.execute("ALTER TABLE " + session.names().meta("definitions") + " RENAME TO gone");
      ledger.sample();
      assertThat(registry.find("sluice_dataset_age_seconds").gauges()).isEmpty();
    }
  }

  @Test
  void refusesAnExpectationThatIsNoLengthOfTime() {
    assertThat(project.define(DATASET.formatted("1 month")).project().expectations())
        .containsEntry("facts", Duration.ofDays(31));
    assertThat(project.define(DATASET.formatted("daily")).sluice("check").expect(2).err())
        .contains("line 2, datasets.facts.expect_every: Cannot use 'daily'", "such as 26 hours");
  }

  @Test
  void quotesNoPartOfALoginThatKafkaCannotRead() {
    project.environment.put("SLUICE_KAFKA_SECURITY_PROTOCOL", "SASL_PLAINTEXT");
    project.environment.put(
        "SLUICE_KAFKA_SASL_JAAS_CONFIG", "Module required password=\"made\"upsecret\";");

    assertThat(project.sluice("run", "--debug").expect(2).err())
        .contains("Cannot read Kafka's sasl.jaas.config")
        .doesNotContain("upsecret");
  }

  private double gauge(String name) {
    return registry.get("sluice_" + name).gauge().value();
  }
}
