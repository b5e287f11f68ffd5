package dev.sluice.cli.fault.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.catalog.Session;
import dev.sluice.embedded.TestServices;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.schemas.batch.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The worst that one dataset can bring, to services with small heaps, beside another on its track.
 */
@Tag("extended")
@Timeout(600)
class StallTest {
  private static final List<String> CAPPED =
      List.of(
          "-Xmx256m", "-XX:+ExitOnOutOfMemoryError", "-cp", System.getProperty("java.class.path"));

  /** The first dataset and the fifth share a track. */
  private static final String YAML =
      """
        second: &any {mode: mutation, mutation_key: k, columns: {k: text, v: text}}
        third: *any
        fourth: *any
        wild: *any
      """;

  private Rig rig;

  @Test
  void eachIsAnsweredAndTheNeighbourGoesOn(@TempDir Path directory) throws Exception {
    rig = new Rig(directory, TestServices::postgresUrl, TestServices.kafka());
    Purchases neighbour = new Purchases(rig, 1);
    rig.project.define("datasets:\n" + neighbour.yaml() + YAML);
    try (Rig running = rig) {
      running.addIngest(CAPPED);
      Node builder = running.addBuilder(directory, CAPPED);
      List<ProcessHandle> services =
          List.of(builder.process().handle(), running.ingests.get(0).process().handle());
      Background.until("the services", () -> builder.isReady() && running.ingests.get(0).isReady());
      try (Traffic traffic = new Traffic(running, List.of(neighbour))) {
        abandonABatch();
        refuseFiles();
        rejectEvents();
        traffic.awaitProgress();
        assertThat(services).allMatch(ProcessHandle::isAlive);
        assertThat(running.violations).isEmpty();
      }
      assertThat(running.project.rows("SELECT k, v FROM wild ORDER BY k"))
          .containsExactly("fine,1", "hot,99999");
    }
  }

  private void abandonABatch() {
    try (Session session = rig.connect();
        Courier courier =
            new Courier(rig.project.database(), session, rig.kafka, note -> {}, () -> {})) {
      assertThatThrownBy(
              () ->
                  courier.send(
                      "wild",
                      sink -> {
                        sink.begin(new Request.Sync());
                        Background.sleep(500);
                        throw new IllegalStateException("abandoned");
                      }))
          .hasMessage("abandoned");
    }
  }

  private void refuseFiles() throws IOException {
    assertThat(file("a.csv", "k,v\n1,a\0b\n", "", 0)).contains("422", "NUL");
    assertThat(file("b.csv", "k,v\n" + "k".repeat(3000) + ",1\n", "", 0)).contains("422", "key");
    assertThat(file("c.csv", "k,v\n1,", "x".repeat(1 << 20), 50)).contains("422", "16 MiB");
    assertThat(file("d.csv", "k,v", ",x".repeat(1000), 1000)).contains("422", "20000");
    assertThat(file("e.json", "[{\"k\": 1, \"v\": ", "[".repeat(1000), 1000))
        .contains("422", "nesting depth");
    assertThat(file("f.jsonl", "", (" ".repeat(1023) + "\n").repeat(1024), 300))
        .contains("422", "max_expansion");
    assertThat(file("g.csv", "k,v\n", "hot,x\n".repeat(1000), 1500))
        .contains("422", "more rows than");
  }

  private void rejectEvents() throws IOException {
    assertThat(
            events(
                "{\"k\": \"a\\u0000\"}\n{\"k\": \""
                    + "k".repeat(3000)
                    + "\"}\n{\"k\": \"fine\", \"v\": 1}"))
        .contains("200", "\"rejected\":2");
    assertThat(events("{\"k\": \"big\", \"v\": \"" + "x".repeat(50 << 20) + "\"}"))
        .contains("413", "16 MiB");
    assertThat(events("{\"k\": 1, \"v\": " + "[".repeat(100_000))).contains("400", "nesting depth");
    assertThat(
            events(
                IntStream.range(0, 100_000)
                    .mapToObj(n -> "{\"k\": \"hot\", \"v\": " + n + "}\n")
                    .collect(joining())))
        .contains("200", "\"rejected\":0");
  }

  private String file(String name, String start, String filler, int times) throws IOException {
    return post(
        "deliveries?wait=true&name=" + name + ".gz",
        gzip(start, filler, times),
        "Content-Type",
        "application/gzip");
  }

  private String events(String body) throws IOException {
    return post("events?wait=true", gzip(body, "", 0), "Content-Encoding", "gzip");
  }

  private String post(String call, byte[] body, String... headers) {
    HttpResponse<String> answer =
        Node.HTTP
            .sendAsync(
                HttpRequest.newBuilder(
                        rig.ingests.get(0).address().resolve("/v1/datasets/wild/" + call))
                    .timeout(Duration.ofMinutes(2))
                    .headers(headers)
                    .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                    .build(),
                HttpResponse.BodyHandlers.ofString())
            .join();
    return "status " + answer.statusCode() + ": " + answer.body();
  }

  private static byte[] gzip(String start, String filler, int times) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(start.getBytes(UTF_8));
      byte[] block = filler.getBytes(UTF_8);
      for (int i = 0; i < times; i++) {
        out.write(block);
      }
    }
    return packed.toByteArray();
  }
}
