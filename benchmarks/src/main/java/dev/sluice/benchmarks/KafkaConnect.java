package dev.sluice.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.GroupState;

/** Debezium's source connector and JDBC sink in a Kafka Connect worker, with a sink task per core. */
record KafkaConnect(CdcSource source, String table, Database target, String kafka, PeerProcess worker) implements Follower {
  private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

  @Override
  public void start() throws Exception {
    target.execute("CREATE TABLE %s (%s, PRIMARY KEY (id))".formatted(table, Row.columnDefinitions()));
    String topic = "cdc.public." + table;
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka))) {
      admin.createTopics(List.of(new NewTopic(topic, Benchmark.CORES, (short) 1))).all().get();
worker.start("org.apache.kafka.connect.cli.ConnectStandalone", List.of(), List.of(workerSettings(), sinkSettings(topic), source.connector(table)));
      ListGroupsOptions stable = new ListGroupsOptions().inGroupStates(Set.of(GroupState.STABLE));
      Await.until(
          "the sink",
          () -> {
            worker.output();
            return admin.listGroups(stable).all().get().stream()
                .anyMatch(group -> group.groupId().equals("connect-" + table));
          });
    }
  }

  @Override
  public boolean hasReached(CdcSource.Goal goal) throws SQLException, IOException {
    worker.output();
    return target.count(table, goal.last()) == goal.lastRows();
  }

  @Override
  public void check(CdcSource.Goal goal) throws SQLException {
    target.check(table, goal.current());
  }

  @Override
  public void close() {
worker.close();
}

private Path plugins() throws IOException {
Path plugins = worker.folder.resolve("plugins");
Path sink = Files.createDirectories(plugins.resolve("sink"));
for (Path jar : PeerProcess.sinkConnector()) {
Files.copy(jar, sink.resolve(jar.getFileName()));
}
Files.createSymbolicLink(plugins.resolve("source"), PeerProcess.SOURCE_CONNECTOR);
return plugins;
}

  /** The sink needs schemas, which without a registry travel in every record. */
  private Map<String, String> workerSettings() throws IOException {
    return Map.ofEntries(
        Map.entry("bootstrap.servers", kafka),
        Map.entry("listeners", "http://127.0.0.1:0"),
        Map.entry("plugin.discovery", "service_load"),
        Map.entry("offset.storage.file.filename", worker.folder.resolve("offsets").toString()),
Map.entry("plugin.path", plugins().toString()),
        Map.entry("key.converter", JSON),
        Map.entry("value.converter", JSON),
        Map.entry("producer.compression.type", "lz4"),
        Map.entry("producer.batch.size", Integer.toString(512 << 10)),
        Map.entry("producer.linger.ms", "50"),
        Map.entry("consumer.max.poll.records", Integer.toString(DebeziumSink.BATCH_ROWS)),
        Map.entry("consumer.max.partition.fetch.bytes", Integer.toString(4 << 20)));
  }

  private Map<String, String> sinkSettings(String topic) {
    Map<String, String> settings = new HashMap<>(DebeziumSink.settings(target));
    settings.put("name", table);
    settings.put("connector.class", "io.debezium.connector.jdbc.JdbcSinkConnector");
    settings.put("tasks.max", Integer.toString(Benchmark.CORES));
    settings.put("topics", topic);
    settings.put("collection.name.format", table);
    return settings;
  }

}
