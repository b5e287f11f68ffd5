package dev.sluice.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Epoch.Topic;
import dev.sluice.catalog.kafka.Epochs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** A delivery lands once and whole, or leaves no trace. */
class WholeOrNothingTest extends ServedProjectTest {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  /** What a delivery that did not land must leave as it was. */
  private record Trace(
      List<String> versions,
      Map<String, Integer> history,
      Map<String, Integer> staging,
      Set<String> sequencer) {}

  @Override
  Duration silence() {
    return Duration.ofSeconds(3);
  }

  @Test
  void aRefusedDeliveryLeavesNoTraceAndCanBeSentAgain() {
    TestDataset table = dataset("mode: replace, " + CITIES);
    table.load("2023", cities(1000, "Oslo"));
    Trace before = trace(table);

    // The sequencer finds the first fault, the key partitions the next two, the reader the last.
    for (String file :
        List.of(
            cities(20_000, "Alta") + "x,Alta\n",
            cities(20_000, "Alta") + "1,Molde\n",
            cities(10, "Alta"),
            cities(200_000, "Alta") + "0,\"never closed\n1,a\n")) {
      long staged = Changelog.read(project, Topic.STAGING).writes();
      table.offer("2024", file).expect(1);
      awaitNoTrace(table, before, staged);
    }

    table.load("2024", cities(2000, "Alta"));
    assertThat(table.counts()).endsWith("2000,1000,1000,0,0,0");
  }

  @Test
  void aDeliveryKilledHalfwayLeavesNoTraceAndCanBeSentAgain() throws Exception {
    TestDataset table = dataset("mode: replace, " + CITIES);
    table.load("2023", cities(1000, "Oslo"));
    Trace before = trace(table);
    long staged = Changelog.read(project, Topic.STAGING).writes();
    String file = project.write("killed.csv", cities(200_000, "Alta".repeat(50))).toString();

    try (Cluster cluster = new Cluster(project.environment.get("SLUICE_KAFKA"), Map.of());
        Session session = project.database().connect()) {
      Epoch epoch = Epochs.current(session).orElseThrow();
      long sent = recordsSent(cluster, epoch);
      Process sender = project.spawn("deliver", table.name(), file, "--period", "2024");
      await()
          .atMost(PATIENCE)
          .pollInterval(Duration.ofMillis(10))
          .until(() -> recordsSent(cluster, epoch) > sent + 3);
      sender.destroyForcibly().waitFor();
    }
    awaitNoTrace(table, before, staged);
    assertThat(table.ledger("delivery")).containsExactly("2023");

    project.sluice("deliver", table.name(), file, "--period", "2024").expect(0);
    assertThat(table.counts()).endsWith("200000,199000,1000,0,0,0");
  }

  @Test
  void twoProcessesThatSendOneDeliveryLoadItOnce() throws InterruptedException {
    TestDataset facts = dataset("mode: append, columns: {id: integer, city: text}");
    String file = project.write("twice.csv", cities(100_000, "Oslo")).toString();
    project.sluice("run").expect(0);

    // While the ledger takes no writes, neither can learn there that the other came first.
    List<Process> senders = new ArrayList<>();
    try (Session session = project.database().connect()) {
      session.execute("BEGIN; LOCK " + session.names().meta("deliveries") + " IN SHARE MODE");
      senders.add(project.spawn("deliver", facts.name(), file));
      senders.add(project.spawn("deliver", facts.name(), file));
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  project
                          .processLog()
                          .lines()
                          .filter(("Reading " + facts.name() + " twice.csv")::equals)
                          .count()
                      >= 2);
    }

    for (Process sender : senders) {
      assertThat(sender.waitFor()).as(project::processLog).isZero();
    }
    assertThat(facts.count()).isEqualTo(100_000);
    assertThat(facts.ledger("status")).containsExactly("loaded");
    assertThat(project.processLog()).containsOnlyOnce("already loaded");
  }

  @Test
  void aReaderSeesTheOldStateOrTheNewInTableHistoryAndMartAlike() {
    TestDataset table = dataset("mode: replace, " + CITIES);
    project.write("marts/total.sql", "SELECT count(*) AS n FROM " + table.name());
    table.load("2023", cities(1000, "Oslo"));
    String counts =
        "SELECT concat_ws(' ', (SELECT count(*) FROM %s), (SELECT count(*) FROM %1$s_history), (SELECT n FROM total))"
            .formatted(table.name());

    Set<String> seen = new LinkedHashSet<>();
    try (Session reader = project.database().connect()) {
      seen.addAll(reader.query(counts, row -> row.getString(1)));
      CompletableFuture<?> load =
          CompletableFuture.runAsync(() -> table.load("2024", cities(200_000, "Alta")));
      await()
          .atMost(PATIENCE)
          .pollInterval(Duration.ofMillis(5))
          .until(
              () -> {
                boolean done = load.isDone();
                seen.addAll(reader.query(counts, row -> row.getString(1)));
                return done;
              });
      load.join();
    }

    assertThat(seen).containsExactly("1000 1000 1000", "200000 201000 200000");
  }

  private void awaitNoTrace(TestDataset table, Trace before, long stagedBefore) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              Changelog staging = Changelog.read(project, Topic.STAGING);
              assertThat(staging.writes()).isGreaterThan(stagedBefore);
              assertThat(staging.live()).isEmpty();
              assertThat(trace(table)).isEqualTo(before);
            });
  }

  private Trace trace(TestDataset table) {
    return new Trace(
        table.history("id", "city, _delivery"),
        Changelog.read(project, Topic.HISTORY).live(),
        Changelog.read(project, Topic.STAGING).live(),
        Changelog.read(project, Topic.SEQUENCER).live().keySet());
  }

  private static long recordsSent(Cluster cluster, Epoch epoch) {
    Map<TopicPartition, OffsetSpec> latest =
        epoch.partitions(Topic.BATCHES).stream()
            .collect(toMap(partition -> partition, partition -> OffsetSpec.latest()));
    return cluster.await(cluster.admin().listOffsets(latest).all()).values().stream()
        .mapToLong(ListOffsetsResultInfo::offset)
        .sum();
  }
}
