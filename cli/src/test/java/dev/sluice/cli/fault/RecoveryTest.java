package dev.sluice.cli.fault;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Epoch.Topic;
import dev.sluice.catalog.kafka.Topics;
import dev.sluice.cli.TestProject;
import dev.sluice.cli.correction.ByHand;
import dev.sluice.cli.correction.ModelledProject;
import dev.sluice.cli.correction.Shape;
import dev.sluice.cli.correction.Workload;
import dev.sluice.embedded.TestServices;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.schemas.batch.Receipt;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;

/** After each mishap, loads and undos go on with no manual step, and end as the model says. */
@Timeout(300)
class RecoveryTest {
  @TempDir Path directory;
  private ModelledProject modelled;
  private TestProject project;

  @BeforeEach
  void define() {
    modelled =
        new ModelledProject(
            directory, List.of(Shape.TABLES, Shape.DATED_CHANGES), new Workload.Size(30, 1), 3);
    project = modelled.project;
  }

  @AfterEach
  void stop() throws Exception {
    modelled.close();
  }

  @Test
  @Tag("extended")
  void besideARunningBuilder() throws Exception {
    project.serving();
    load();
    try (Cluster kafka = ByHand.kafka()) {
      for (Topic topic : List.of(Topic.BATCHES, Topic.HISTORY)) {
        Epoch before = ByHand.epoch(project);
        kafka.await(kafka.admin().deleteTopics(List.of(before.name(topic))).all());
        goOn("after " + topic + " was deleted");
        assertThat(ByHand.epoch(project)).isNotEqualTo(before);
      }
    }
    modelled.configure("kafka: {partitions: 3}");
    goOn("after kafka.partitions changed");
    assertThat(ByHand.epoch(project).keyPartitions()).isEqualTo(3);
  }

  @Test
  void whenAnEarlierRunLeftItsStateLocked() throws Exception {
    Path streams = project.directory.resolve(".sluice/streams");
    project.serving();
    load();
    project.close();
    String application = ByHand.epoch(project).application();

    Path store = streams.resolve("1/" + application + "/1_0/rocksdb/history");
    Path secondCopy = Files.createDirectories(streams.resolve("2/" + application));
    Files.writeString(streams.resolve("2/" + ByHand.epoch(project).id() + ".token"), "recent");
    try (Options options = new Options();
        FileChannel directoryLock = FileChannel.open(secondCopy.resolve(".lock"), CREATE, WRITE)) {
      ByHand.delete(store);
      RocksDB leftOpen = RocksDB.open(options.setCreateIfMissing(true), store.toString());
      directoryLock.lock();
      try {
        project.serving();
        goOn("with a store and a directory that were left open");
      } finally {
        leftOpen.close();
      }
    }
    assertThat(streams.resolve("3/" + application)).isDirectory();
  }

  @Test
  void betweenTwoBuilders() throws Exception {
    Path streams = project.directory.resolve(".sluice/streams");
    project.serving();
    load();
    project.close();
    Epoch epoch = ByHand.epoch(project);

    Path stale = Files.move(streams, directory.resolve("stale"));
    project.serving();
    goOn("after the local state was deleted");
    project.close();

    ByHand.delete(streams);
    Files.move(stale, streams);
    try (Cluster kafka = ByHand.kafka()) {
      kafka.await(
          kafka
              .admin()
              .removeMembersFromConsumerGroup(
                  epoch.application(),
                  new org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions())
              .all());
      kafka.await(kafka.admin().deleteConsumerGroups(List.of(epoch.application())).all());
      project.serving();
      goOn("with stale local state and no consumer offsets");
      assertThat(ByHand.epoch(project)).isEqualTo(epoch);
      project.close();

      // A whole batch waits in Kafka, and expires before any builder has read it.
      try (Session session = project.database().connect();
          Courier courier =
              new Courier(
                  project.database(),
                  session,
                  kafka,
                  note -> {},
                  () -> {
                    throw new IllegalStateException("no builder");
                  })) {
        assertThatThrownBy(() -> courier.send(Shape.TABLES.dataset(), Courier.SYNC))
            .hasMessage("no builder");
      }
      new Topics(kafka).purge(Map.of(epoch.partitions(Topic.BATCHES).get(0), -1L));
    }
    project.serving();
    goOn("after records expired");
    assertThat(ByHand.epoch(project)).isNotEqualTo(epoch);
  }

  @Test
  @Tag("extended")
  void afterPostgresIsRestoredFromABackup() throws Exception {
    String live = project.name + "_live";
    String backup = project.name + "_backup";
    try (Session admin = project.database().connect()) {
      admin.execute("CREATE DATABASE " + live);
      project.environment.put(
          "SLUICE_POSTGRES", TestServices.postgresUrl().replaceFirst("/postgres$", "/" + live));
      project.serving();
      load();
      project.close();
      admin.execute("CREATE DATABASE " + backup + " TEMPLATE " + live);

      // What is loaded after the backup is lost with it, so the model is not told.
      Epoch before = ByHand.epoch(project);
      project.serving();
      modelled.workloads.forEach(workload -> workload.deliver().attempt().expect(0));
      project.close();
      project.serving();
      admin.execute("DROP DATABASE " + live + " WITH (FORCE)");
      admin.execute("ALTER DATABASE " + backup + " RENAME TO " + live);

      goOn("after the backup was restored");
      assertThat(ByHand.epoch(project)).isNotEqualTo(before);
    }
  }

  @Test
  @Tag("extended")
  void afterTheEmbeddedBrokersDataIsDeleted() throws Exception {
    project.environment.remove("SLUICE_KAFKA");
    project.serving();
    load();

    project.environment.put("SLUICE_KAFKA", TestServices.kafka());
    assertThat(project.sluice("run").expect(2).err()).contains("another Sluice is writing to it");
    project.environment.remove("SLUICE_KAFKA");
    project.close();

    ByHand.delete(project.directory.resolve(".sluice/kafka"));
    project.serving();
    goOn("after the broker's data was deleted");
  }

  @Test
  void aBatchIsSentAgainWhenItsTopicGoesFromUnderIt() {
    project.serving();
    Epoch before = ByHand.epoch(project);
    AtomicInteger attempts = new AtomicInteger();
    try (Cluster kafka = ByHand.kafka();
        Session session = project.database().connect();
        Courier courier = new Courier(project.database(), session, kafka, note -> {}, () -> {})) {
      Receipt receipt =
          courier.send(
              Shape.TABLES.dataset(),
              sink -> {
                Courier.SYNC.writeTo(sink);
                if (attempts.incrementAndGet() == 1) {
                  project.sluice("recover").expect(0);
                }
                return Courier.SYNC.writeTo(sink);
              });

      assertThat(receipt).isEqualTo(Receipt.done());
      assertThat(attempts).hasValue(2);
      assertThat(ByHand.epoch(project)).isNotEqualTo(before);
    }
  }

  private void load() {
    modelled.workloads.parallelStream()
        .forEach(workload -> List.of(1, 2, 3).forEach(unused -> workload.deliver().run()));
  }

  private void goOn(String situation) {
    modelled.workloads.parallelStream()
        .forEach(
            workload -> {
              workload.deliver().run();
              workload.undo().run();
            });
    modelled.check(situation);
  }
}
