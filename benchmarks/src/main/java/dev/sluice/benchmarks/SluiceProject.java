package dev.sluice.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A project folder that is used through the launcher alone. */
final class SluiceProject implements AutoCloseable {
  static final String SCHEMA = "bench";

  /** The launcher may have to build first. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Path launcher;
  private final Path directory;
  private final Map<String, String> environment;
  private final StringBuilder yaml = new StringBuilder("name: " + SCHEMA + "\ndatasets:\n");
  private final List<Process> servers = new ArrayList<>();
  private String address = "";

  SluiceProject(Path launcher, Path directory, Map<String, String> environment) {
    this.launcher = launcher;
    this.directory = directory;
    this.environment = environment;
  }

  static String dataset(int round) {
    return "round_" + round;
  }

  void define(String dataset, String settings) {
    yaml.append("  %s: {%s}\n".formatted(dataset, settings));
  }

  /** Defines the one source, after all datasets. */
  void defineSource(String source, String settings) {
    yaml.append("sources:\n  %s: {%s}\n".formatted(source, settings));
  }

  /** Defines a dataset for the generator's rows. */
  void defineKeyed(String dataset) {
    defineKeyed(dataset, "replace");
  }

  void defineKeyed(String dataset, String mode) {
    define(
        dataset,
        "mode: %s, mutation_key: [id], columns: {%s}"
            .formatted(
                mode,
                Row.eachColumn(column -> " %s: '%s'".formatted(column.name(), column.type()))));
  }

  void defineMart(String mart, String query) throws IOException {
    Files.writeString(
        Files.createDirectories(directory.resolve("marts")).resolve(mart + ".sql"), query);
  }

  void save() throws IOException {
    Files.writeString(Files.createDirectories(directory).resolve("sluice.yaml"), yaml);
  }

  /** Starts a server on what has been defined, and returns once it is ready. */
  ProcessHandle serve(String... options) throws IOException, InterruptedException {
    save();
    address = "127.0.0.1:" + freePort();
    Process server =
        start(
            "serve",
            Stream.concat(Stream.of("--listen", address), Stream.of(options))
                .toArray(String[]::new));
    servers.add(server);
    HttpClient client = HttpClient.newHttpClient();
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!isReady(client, address)) {
      if (!server.isAlive() || Instant.now().isAfter(deadline)) {
        throw failure("serve", "did not become ready");
      }
      Thread.sleep(100);
    }
    return server.toHandle();
  }

  /** Returns the address of the server that was started last. */
  URI console() {
    return URI.create("http://" + address);
  }

  /** Runs a command to its end. */
  void run(String command, String... arguments) throws IOException, InterruptedException {
    int exitCode = start(command, arguments).waitFor();
    if (exitCode != 0) {
      throw failure(command, "ended with code " + exitCode);
    }
    checkAlive();
  }

  void checkAlive() throws IOException {
    if (!servers.stream().allMatch(Process::isAlive)) {
      throw failure("serve", "has ended");
    }
  }

  private Process start(String command, String... arguments) throws IOException {
    List<String> line = new ArrayList<>(List.of(launcher.toString(), command));
    line.addAll(List.of(arguments));
    line.addAll(List.of("-p", directory.toString()));
    ProcessBuilder builder =
        new ProcessBuilder(line).redirectErrorStream(true).redirectOutput(log(command).toFile());
    builder.environment().putAll(environment);
    return builder.start();
  }

  private Path log(String command) {
    return directory.resolve(command + ".log");
  }

  private IllegalStateException failure(String command, String what) throws IOException {
    return new IllegalStateException(
        "sluice %s %s:%n%s".formatted(command, what, Files.readString(log(command))));
  }

  private static boolean isReady(HttpClient client, String address) throws InterruptedException {
    HttpRequest probe =
        HttpRequest.newBuilder(URI.create("http://" + address + "/health/ready"))
            .timeout(Duration.ofSeconds(10))
            .build();
    try {
      return client.send(probe, BodyHandlers.discarding()).statusCode() == 200;
    } catch (IOException notListeningYet) {
      return false;
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  @Override
  public void close() {
    for (Process server : servers) {
      server.destroy();
      server.onExit().completeOnTimeout(server, 1, TimeUnit.MINUTES).join();
      server.destroyForcibly();
    }
  }
}
