package dev.sluice.cli.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.TestProject;
import dev.sluice.cli.output.Terminal;
import dev.sluice.cli.wiring.Service;
import dev.sluice.schemas.codec.Json;
import dev.sluice.web.Listen;
import dev.sluice.web.Tokens;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A project's service in this process, and a client that holds it to its OpenAPI document. */
public final class TestService implements AutoCloseable {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public final URI address;
  private final Service service;
  private final CompletableFuture<?> running;

  /** What a request was answered. */
  public record Answer(HttpResponse<String> response) {
    public Answer expect(int status) {
      assertThat(response.statusCode()).as("status of %s", response.body()).isEqualTo(status);
      return this;
    }

    public String body() {
      return response.body();
    }

    public String header(String name) {
      return response.headers().firstValue(name).orElseThrow();
    }

    public String at(String pointer) {
      return Json.read(body(), JsonNode.class).requiredAt(pointer).asText();
    }
  }

  public TestService(TestProject project, Service.Role... roles) {
    StringWriter log = new StringWriter();
    service =
        new Service(
            project.project(),
            new Terminal(new PrintWriter(log), new PrintWriter(log), false),
            Set.of(roles.length == 0 ? Service.Role.values() : roles));
    running =
        CompletableFuture.runAsync(
            () -> service.run(new Listen("127.0.0.1", 0), Tokens.from(project.environment)),
            task -> new Thread(task).start());
    Matcher serving =
        await()
            .atMost(Duration.ofSeconds(90))
            .failFast(() -> running.getNow(null) != null)
            .until(
                () -> Pattern.compile("Serving on (\\S+)\n").matcher(log.toString()),
                Matcher::find);
    address = URI.create(serving.group(1));
  }

  /** Takes headers as names and values in turn. */
  public Answer get(String path, String... headers) {
    return send(request(path, headers).GET());
  }

  public Answer post(String path, String body, String... headers) {
    return post(path, body.getBytes(UTF_8), headers);
  }

  public Answer post(String path, byte[] body, String... headers) {
    return send(request(path, headers).POST(HttpRequest.BodyPublishers.ofByteArray(body)));
  }

  /** Opens a connection, and writes what the client would not. */
  Socket write(String text) throws IOException {
    Socket socket = new Socket(address.getHost(), address.getPort());
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  /** Returns the status of the answer, and closes the connection. */
  static int status(Socket socket) throws IOException {
    try (socket) {
      return Integer.parseInt(
          new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    }
  }

  @Override
  public void close() {
    service.stop();
    running.join();
  }

  private HttpRequest.Builder request(String path, String... headers) {
    HttpRequest.Builder request = HttpRequest.newBuilder(address.resolve(path));
    return headers.length == 0 ? request : request.headers(headers);
  }

  private static Answer send(HttpRequest.Builder request) {
    HttpResponse<String> response =
        CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    if (response.uri().getPath().startsWith("/v1/")) {
      OpenApi.check(response);
    }
    return new Answer(response);
  }
}
