package dev.sluice.cli.fault.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.schemas.error.SluiceException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** Three stock Kafka nodes, each a broker and a controller. The first has a small disk. */
final class Brokers implements AutoCloseable {
  private static final String SETTINGS =
      """
      node.id=%d
      process.roles=broker,controller
      listeners=PLAINTEXT://%s,CONTROLLER://%s
      controller.listener.names=CONTROLLER
      controller.quorum.voters=%s
      log.dirs=%s
      auto.create.topics.enable=false
      offsets.topic.num.partitions=3
      transaction.state.log.num.partitions=3
      min.insync.replicas=2
      group.initial.rebalance.delay.ms=0
      broker.heartbeat.interval.ms=500
      broker.session.timeout.ms=4500
      leader.imbalance.check.interval.seconds=10
      log.cleaner.dedupe.buffer.size=16777216
      log.retention.check.interval.ms=10000
      log.segment.delete.delay.ms=1000
      request.timeout.ms=10000
      replica.socket.timeout.ms=10000
      num.network.threads=1
      num.io.threads=2
      group.coordinator.threads=1
      """;

  final List<Child> nodes = new ArrayList<>();
  final SmallDisk disk;
  final String address;
  private final Cluster client;

  Brokers(Path directory) throws Exception {
    disk = new SmallDisk(directory.resolve("broker-disk"));
    List<String> ports =
        Stream.generate(() -> "127.0.0.1:" + Child.freePort()).distinct().limit(6).toList();
    address = String.join(",", ports.subList(0, 3));
    String voters =
        IntStream.range(0, 3).mapToObj(id -> id + "@" + ports.get(3 + id)).collect(joining(","));
    String cluster = Uuid.randomUuid().toString();
    for (int id = 0; id < 3; id++) {
      Child node =
          new Child(
              directory.resolve("broker" + id),
              List.of(
                  "-Xmx512m",
                  "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                  "-Dorg.slf4j.simpleLogger.showDateTime=true",
                  "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss",
                  "-Dslf4j.provider=org.slf4j.simple.SimpleServiceProvider",
                  "-cp",
                  System.getProperty("java.class.path")),
              List.of("kafka.Kafka", "server.properties"),
              Map.of());
      String data = (id == 0 ? disk.root : node.home).resolve("data").toString();
      Files.writeString(
          node.home.resolve("server.properties"),
          SETTINGS.formatted(id, ports.get(id), ports.get(3 + id), voters, data));
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setNodeId(id)
          .setClusterId(cluster)
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .setControllerListenerName("CONTROLLER")
          .addDirectory(data)
          .setMetadataLogDirectory(data)
          .run();
      nodes.add(node);
      node.start();
    }
    client = new Cluster(address, Map.of());
  }

  /** Tells whether all three are up, and hold every partition in full. */
  boolean areWhole() {
    Admin admin = client.admin();
    try {
      return client.await(admin.describeCluster().nodes()).size() == nodes.size()
          && client
              .await(
                  admin
                      .describeTopics(
                          client.await(
                              admin
                                  .listTopics(
                                      new org.apache.kafka.clients.admin.ListTopicsOptions()
                                          .listInternal(true))
                                  .names()))
                      .allTopicNames())
              .values()
              .stream()
              .flatMap(topic -> topic.partitions().stream())
              .allMatch(partition -> partition.isr().size() == nodes.size());
    } catch (SluiceException notYet) {
      return false;
    }
  }

  @Override
  public void close() {
    try (disk;
        client) {
      nodes.forEach(Child::close);
    }
  }
}
