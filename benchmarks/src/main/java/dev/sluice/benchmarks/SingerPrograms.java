package dev.sluice.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the tap and the target through the launcher, with a file in place of the pipe. */
final class SingerPrograms {
  private static final ObjectMapper JSON = new ObjectMapper();

  final Path messages;
  private final Benchmark common;
  private final Path folder;
  private final URI server;
  private final Database database;

  /** The peak is the resident memory that Linux reports, and elsewhere 0. */
  record Cost(Duration time, long peakBytes) {}

  SingerPrograms(Benchmark common, URI server, Database database) throws IOException {
    this.common = common;
    this.server = server;
    this.database = database;
    folder = Files.createDirectories(common.work.resolve("singer"));
    messages = folder.resolve("messages");
  }

  /** Writes a catalog that selects the table {@code copied}. */
  void select() throws Exception {
    Path catalog = folder.resolve("catalog.json");
    run(catalog, "", "tap-postgres", "--config", tapConfig(), "--discover");
    JsonNode found = JSON.readTree(catalog.toFile());
    for (JsonNode stream : found.path("streams")) {
      stream
          .withObject("/metadata/0/metadata")
          .put("selected", stream.path("tap_stream_id").asText().endsWith("-public-copied"))
          .put("replication-method", "FULL_TABLE");
    }
    Files.writeString(catalog, found.toString());
  }

  Cost tap() throws Exception {
    return run(
        messages,
        "",
        "tap-postgres",
        "--config",
        tapConfig(),
        "--catalog",
        folder.resolve("catalog.json").toString());
  }

  /** Loads the tap's last output with datamill's config. Without a Kafka, it starts its own. */
  Cost target(String schema, String kafka) throws Exception {
    ObjectNode config =
        login("postgres_", "postgres_username", "postgres_database").put("postgres_schema", schema);
    return run(
        folder.resolve("state"),
        kafka,
        "target-postgres",
        "--config",
        write(config),
        "--input",
        messages.toString());
  }

  private String tapConfig() throws IOException {
    return write(login("", "user", "dbname"));
  }

  private ObjectNode login(String prefix, String userKey, String databaseKey) {
    return JSON.createObjectNode()
        .put(prefix + "host", server.getHost())
        .put(prefix + "port", server.getPort())
        .put(userKey, database.user())
        .put(prefix + "password", database.password())
        .put(databaseKey, server.getPath().substring(1));
  }

  private String write(ObjectNode config) throws IOException {
    return Files.writeString(folder.resolve("config.json"), config.toString()).toString();
  }

  private Cost run(Path output, String kafka, String... arguments) throws Exception {
    Path log = folder.resolve("log");
    Files.deleteIfExists(output);
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(Stream.of(common.launcher.toString()), Stream.of(arguments)).toList())
            .redirectOutput(output.toFile())
            .redirectError(log.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "SLUICE_KAFKA",
                kafka,
                "XDG_STATE_HOME",
                folder.toString(),
                "SLUICE_JAVA_OPTS",
                common.javaOptions()));
    long start = System.nanoTime();
    long peakBytes = 0;
    Process process = builder.start();
    while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
      peakBytes = Math.max(peakBytes, peakBytes(process));
    }
    Duration time = Duration.ofNanos(System.nanoTime() - start);
    if (process.exitValue() != 0) {
      throw new IllegalStateException(
          "sluice %s failed:%n%s".formatted(arguments[0], Files.readString(log)));
    }
    return new Cost(time, peakBytes);
  }

  private static long peakBytes(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
          .sum();
    } catch (IOException gone) {
      return 0;
    }
  }
}
