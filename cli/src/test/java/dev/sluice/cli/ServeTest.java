package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 3, unit = TimeUnit.MINUTES)
class ServeTest {
  private TestProject project;

  @BeforeEach
  void define(@TempDir Path directory) {
    project =
        new TestProject(
            directory,
            "datasets: {facts: {mode: append, columns: {n: integer}, deliveries: [a.csv]}}");
    project.write("a.csv", "n\n1\n");
  }

  @AfterEach
  void stop() throws Exception {
    project.close();
  }

  @Test
  void loadsWhatIsPendingThenCarriesOutOtherCommandsAndCountsTheirRows() throws Exception {
    Process serve = project.spawn("serve", "--listen", "127.0.0.1:0");
    Matcher serving =
        await()
            .atMost(Duration.ofSeconds(90))
            .until(
                () -> Pattern.compile("Serving on (\\S+)\n").matcher(project.processLog()),
                Matcher::find);
    URI address = URI.create(serving.group(1));

    assertThat(get(address.resolve("/health/live"))).isEqualTo("200 live\n");
    await().until(() -> get(address.resolve("/health/ready")).equals("200 ready\n"));
    project.deliver("facts", "b.csv", "n\n2\n3\n").expect(0);
    await()
        .untilAsserted(
            () ->
                assertThat(get(address.resolve("/metrics")))
                    .contains("sluice_rows_total{dataset=\"facts\",outcome=\"inserted\"} 3.0"));

    serve.destroy();
    serve.waitFor();
    assertThat(project.processLog()).doesNotContain("Exception", "WARN");
  }

  @Test
  void staysOnLoopbackWithoutAToken() {
    assertThat(project.sluice("serve", "--listen", "0.0.0.0:0").expect(2).err())
        .contains("SLUICE_TOKEN");
  }

  @Test
  void namesAPortThatIsTaken() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + taken.getLocalPort();

      assertThat(project.sluice("serve", "--listen", address).expect(2).err())
          .contains(address, "--listen");
    }
  }

  private static String get(URI address) throws IOException, InterruptedException {
    HttpResponse<String> response =
        HttpClient.newHttpClient()
            .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
    return response.statusCode() + " " + response.body();
  }
}
