package dev.sluice.cli.fault.rig;

import dev.sluice.cli.Main;
import dev.sluice.cli.TestProject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One {@code serve} process. */
record Node(Child process, URI address, Path state) {
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final Duration PATIENCE = Duration.ofSeconds(4);

  /** Prepares it, to run one role or, with an empty list of options, both. */
  static Node of(Path home, Path state, TestProject project, List<String> jvm, List<String> options)
      throws IOException {
    String listen = "127.0.0.1:" + Child.freePort();
    Map<String, String> environment = new HashMap<>(project.environment);
    environment.putAll(
        Map.of(
            "SLUICE_STATE_DIR",
            state.toString(),
            "SLUICE_LOG_FORMAT",
            "json",
            "SLUICE_LOG_LEVEL",
            System.getProperty("sluice.log", "info")));
    List<String> main =
        new ArrayList<>(
            List.of(
                Main.class.getName(),
                "serve",
                "--listen",
                listen,
                "-p",
                project.directory.toString()));
    main.addAll(options);
    return new Node(new Child(home, jvm, main, environment), URI.create("http://" + listen), state);
  }

  boolean isReady() {
    try {
      return process.handle().isAlive() && send(request("/health/ready")).statusCode() == 200;
    } catch (IOException down) {
      return false;
    }
  }

  HttpResponse<String> post(String path, String key, String body) throws IOException {
    return send(
        request(path)
            .header("Idempotency-Key", key)
            .POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(address.resolve(path)).timeout(PATIENCE);
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws IOException {
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (InterruptedException e) {
      throw new java.io.InterruptedIOException();
    }
  }
}
