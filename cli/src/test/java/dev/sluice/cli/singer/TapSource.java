package dev.sluice.cli.singer;

import java.util.function.UnaryOperator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.cli.TestProject;
import dev.sluice.embedded.TestServices;
import dev.sluice.ingest.SharedData;
import dev.sluice.ingest.singer.protocol.SingerJson;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;

/** A database of its own on the shared Postgres, and {@code tap-postgres} set up to read it. */
final class TapSource implements AutoCloseable {
  static final URI SERVER = URI.create(TestServices.postgresUrl());
  static final String USER = SERVER.getUserInfo().split(":", 2)[0];
  static final String PASSWORD = SERVER.getUserInfo().split(":", 2)[1];

  final String database;
  final Session session;
  final ObjectNode config;
  private final TestProject project;

  TapSource(TestProject project) {
    this.project = project;
    database = "source_" + project.name;
    try (Session admin = project.database().connect()) {
      admin.execute("CREATE DATABASE " + database);
    }
    session =
        new Database(SERVER.resolve("/" + database).toString(), "public", ZoneOffset.UTC).connect();
    config =
        SingerJson.object()
            .put("host", SERVER.getHost())
            .put("port", SERVER.getPort())
            .put("user", USER)
            .put("password", PASSWORD)
            .put("dbname", database)
            .put("filter_dbs", database);
  }

  TapSource withNorthwind() throws IOException {
    session.execute(Files.readString(SharedData.path("northwind/northwind.sql")) + "; ANALYZE");
    return this;
  }

  JsonNode discover() {
    return SingerJson.tree(
        project.sluice("tap-postgres", "-c", configFile(), "--discover").expect(0).out());
  }

  /** Writes a catalog with every table selected. */
  TapSource select(String method, String replicationKey) {
return select(table -> method, replicationKey);
}

TapSource select(UnaryOperator<String> methodOfTable, String replicationKey) {
    JsonNode catalog = discover();
    for (JsonNode stream : catalog.get("streams")) {
      stream
          .withObject("/metadata/0/metadata")
          .put("selected", true)
          .put("replication-method", methodOfTable.apply(stream.get("table_name").asText()))
          .put("replication-key", replicationKey);
    }
    project.write("catalog.json", catalog.toString());
    return this;
  }

  /** Returns the arguments of a sync, without the state. */
  List<String> arguments() {
    return List.of(
        "tap-postgres",
        "--config",
        configFile(),
        "--properties",
        project.directory.resolve("catalog.json").toString());
  }

  TestProject.Result run(String state) {
    return project.sluice(
        Stream.concat(
                arguments().stream(),
                Stream.of("--state", project.write("state.json", state).toString()))
            .toArray(String[]::new));
  }

  void disconnect() {
project.sluice("tap-postgres", "-c", configFile(), "--disconnect").expect(0);
}

String sync(String state) {
    return run(state).expect(0).out();
  }

  static List<JsonNode> messages(String output, String type) {
    return output
        .lines()
        .map(SingerJson::tree)
        .filter(message -> message.get("type").asText().equals(type))
        .toList();
  }

  static List<String> records(String output) {
    return messages(output, "RECORD").stream()
        .map(message -> message.get("record").toString())
        .toList();
  }

  static String lastState(String output) {
    List<JsonNode> states = messages(output, "STATE");
    return states.get(states.size() - 1).get("value").toString();
  }

  @Override
  public void close() {
    session.close();
  }

  private String configFile() {
    return project.write("tap.json", config.toString()).toString();
  }
}
