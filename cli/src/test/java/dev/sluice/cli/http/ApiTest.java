package dev.sluice.cli.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.InputTopics;
import dev.sluice.cli.TestProject;
import dev.sluice.cli.http.TestService.Answer;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The calls of the HTTP API, on one service with both roles. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class ApiTest {
  private static final String KEYED = "mutation_key: id, columns: {id: integer, city: text}";

  private TestProject project;
  private TestService service;

  @BeforeAll
  void serve(@TempDir Path directory) {
    project =
        new TestProject(
            directory,
            """
        datasets:
          people: {mode: mutation, %1$s, deliveries: [people.csv]}
          places: {mode: replace, %1$s}
          resent: {mode: mutation, %1$s}
          facts: {mode: append, columns: {n: integer}}
          notes: {mode: append, columns: {n: integer, note: text}}
          whole: {mode: replace, columns: {n: integer}}
        """
                .formatted(KEYED));
    project.write("people.csv", "id,city\n1,Oslo\n2,Bodø\n");
    service = new TestService(project);
  }

  @AfterAll
  void stop() {
    service.close();
  }

  @Test
  void takesEventsAsLinesAsAnArrayAndAsOneObjectOnTopOfTheProjectsFile() throws IOException {
    String events = "/v1/datasets/people/events?wait=true";
    Answer lines =
        service
            .post(
                events,
                """
        {"op": "mutate", "data": {"id": 1, "city": "Tromsø"}}\r

        {"id": 3, "city"
        {"id": "x"}
        {"op": "delete", "data": {"id": 2}}""")
            .expect(200);
    service
        .post(
            events,
            gzip("[{\"id\": 4, \"city\": \"[a}\"},\n {\"id\": 5}]"),
            "Content-Encoding",
            "gzip")
        .expect(200);
    service.post(events, "{\n  \"id\": 6,\n  \"city\": \"Å\"\n}\n").expect(200);

    assertThat(
            Stream.of(
                    "/events",
                    "/rejected",
                    "/bad_rows/0/line",
                    "/bad_rows/1/line",
                    "/bad_rows/1/column")
                .map(lines::at))
        .containsExactly("4", "2", "3", "4", "id");
    assertThat(project.rows("SELECT id, city FROM people ORDER BY id"))
        .containsExactly("1,Tromsø", "4,[a}", "5,", "6,Å");
    assertThat(service.get("/v1/status").expect(200).at("/datasets/0/name")).isEqualTo("people");
  }

  @Test
  void appliesEventsOnceUnderOneKeyAndNothingOfARequestThatIsTurnedAway() throws IOException {
    String events = "/v1/datasets/facts/events";
    String good = "{\"n\": 9}\n";
    byte[] packed = gzip(good.repeat(5000));

    assertThat(
            service
                .post(events, "{\"n\": 1}\n{\"n\": 1}", "Idempotency-Key", "a")
                .expect(202)
                .at("/status"))
        .isEqualTo("queued");
    assertThat(service.post(events, "[" + good + ",\n{\"n\": ]").expect(400).at("/detail"))
        .contains("line 3");
    assertThat(service.post(events, good + "{\"n\": " + "[".repeat(1001)).expect(400).at("/detail"))
        .contains("line 2", "nesting");
    service.post(events, "[" + good + ", 7]").expect(400);
    service
        .post(events, Arrays.copyOf(packed, packed.length - 9), "Content-Encoding", "gzip")
        .expect(400);
    service
        .post(
            events,
            gzip(good + "x".repeat(RawRowWriter.MAX_ROW_BYTES + 1)),
            "Content-Encoding",
            "gzip")
        .expect(413);
    service.post(events, gzip("{}\n".repeat(1_000_001)), "Content-Encoding", "gzip").expect(413);
    service.post(events, good, "Content-Encoding", "br").expect(415);
    service.post(events + "?wait=yes", good).expect(400);
    service.post("/v1/datasets/fact/events", good).expect(404);
    service.post("/v1/datasets/whole/events", good).expect(409);
    assertThat(service.post(events, good, "Idempotency-Key", "a").expect(422).at("/detail"))
        .contains("Idempotency-Key");
    service
        .post(events + "?wait=true", "{\"n\": 1}\n{\"n\": 1}", "Idempotency-Key", "a")
        .expect(200);

    assertThat(project.rows("SELECT n FROM facts")).containsExactly("1", "1");
  }

  @Test
  void refusesABodyThatIsTooLargeBeforeItIsSent() throws IOException {
    for (String call : List.of("events", "deliveries")) {
      assertThat(
              TestService.status(
                  service.write(
                      "POST /v1/datasets/facts/"
                          + call
                          + " HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 99000000000\r\n\r\n")))
          .isEqualTo(413);
    }
  }

  @Test
  void deliversForAPeriodAndSaysWhyItRefuses() throws IOException {
    String deliveries = "/v1/datasets/places/deliveries?period=2024-Q1";

    Answer bad =
        service.post(deliveries + "&wait=true", "id,city\n1,Oslo\nx\0,Bergen\n").expect(422);
    Answer queued =
        service
            .post(deliveries, gzip("id,city\n1,Oslo\n2,Bergen\n"), "Content-Encoding", "gzip")
            .expect(202);
    Answer loaded = service.get(queued.header("Location") + "?wait=true").expect(200);
    Answer again =
        service.post(deliveries + "&wait=true", "id,city\n1,Oslo\n2,Bergen\n").expect(200);
    Answer other = service.post(deliveries + "&wait=true", "id,city\n1,Å\n").expect(422);
    service
        .post(
            deliveries + "&wait=true&replace=true",
            "[{\"id\": 1, \"city\": \"Å\"}]",
            "Content-Type",
            "application/json; charset=utf-8")
        .expect(200);

    assertThat(Stream.of("/status", "/bad_rows/0/line", "/bad_rows/0/column").map(bad::at))
        .containsExactly("refused", "3", "id");
    assertThat(Stream.of("/status", "/delivery", "/counts/inserted").map(loaded::at))
        .containsExactly("loaded", "2024-Q1", "2");
    assertThat(again.at("/status")).isEqualTo("skipped");
    assertThat(other.at("/notes/0")).contains("other content");
    assertThat(
            service
                .post("/v1/datasets/places/deliveries?perid=2024", "id,city\n")
                .expect(400)
                .at("/detail"))
        .contains("period");
    service.post("/v1/datasets/places/deliveries?period=2024-Q5", "id,city\n").expect(400);
    service
        .post(deliveries, "--x--", "Content-Type", "multipart/form-data; boundary=x")
        .expect(415);
    service.get("/v1/datasets/places/uploads/nothing").expect(404);
    assertThat(project.rows("SELECT id, city, _valid_from::date FROM places_history"))
        .containsExactly("1,Å,2024-01-01");
  }

  @Test
  void aResentFileDoesNotOverrideALaterOne() {
    String deliveries = "/v1/datasets/resent/deliveries?wait=true";

    service.post(deliveries, "id,city\nx,Oslo\n", "Idempotency-Key", "a").expect(422);
    Answer first =
        service.post(deliveries, "id,city\n1,Oslo\n", "Idempotency-Key", "a").expect(200);
    service.post(deliveries, "id,city\n1,Bergen\n", "Idempotency-Key", "b").expect(200);

    assertThat(
            service
                .post(deliveries, "id,city\n1,Oslo\n", "Idempotency-Key", "a")
                .expect(200)
                .body())
        .isEqualTo(first.body());
    assertThat(
            service
                .post(deliveries, "id,city\n1,Å\n", "Idempotency-Key", "a")
                .expect(422)
                .at("/detail"))
        .contains("Idempotency-Key");
    assertThat(project.rows("SELECT city FROM resent_history ORDER BY _valid_from"))
        .containsExactly("Oslo", "Bergen");
  }

  @Test
  void keepsInterleavedUploadsApartDropsOneThatIsCutOffAndPurgesThem() throws IOException {
    String path = "/v1/datasets/notes/deliveries?wait=true";
    List<CompletableFuture<Answer>> uploads =
        Stream.of(1, 2, 2, 3)
            .map(
                n ->
                    CompletableFuture.supplyAsync(
                        () ->
                            service.post(
                                path + "&allow_duplicate=true",
                                notes(n),
                                "Idempotency-Key",
                                "key " + n),
                        task -> new Thread(task).start()))
            .toList();
    service
        .write(
            "POST "
                + path
                + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n"
                + notes(4))
        .close();

    assertThat(uploads.stream().map(upload -> upload.join().expect(200).at("/id")).distinct())
        .hasSize(3);
    assertThat(project.rows("SELECT n, count(*) FROM notes GROUP BY n ORDER BY n"))
        .containsExactly("1,2000", "2,2000", "3,2000");
    try (Cluster cluster = new Cluster(project.environment.get("SLUICE_KAFKA"), Map.of())) {
      await()
          .until(
              () -> new InputTopics(cluster).survey((project.name + ".uploads")::equals),
              topic -> !topic.ends().isEmpty() && topic.starts().equals(topic.ends()));
    }
  }

  @Test
  void aPageOfAnotherOriginCanNeitherWriteNorRead() throws IOException {
    String events = "/v1/datasets/facts/events";

    service
        .post(events, "{\"n\": 8}", "Origin", "https://other.example", "Content-Type", "text/plain")
        .expect(403);
    service.post(events, "{\"n\": 8}", "Origin", "http://127.0.0.1:1").expect(403);
    service.post(events, "{\"n\": 8}", "Origin", "null").expect(403);
    service
        .post(
            events,
            "{\"n\": 8}",
            "Sec-Fetch-Site",
            "cross-site",
            "Sec-Fetch-Mode",
            "navigate",
            "Sec-Fetch-Dest",
            "document")
        .expect(403);
    service
        .get("/v1/status", "Sec-Fetch-Site", "same-site", "Sec-Fetch-Mode", "no-cors")
        .expect(403);
    service
        .get(
            "/",
            "Sec-Fetch-Site",
            "cross-site",
            "Sec-Fetch-Mode",
            "navigate",
            "Sec-Fetch-Dest",
            "iframe")
        .expect(403);
    assertThat(
            TestService.status(
                service.write("GET /v1/status HTTP/1.1\r\nHost: localhost.other.example\r\n\r\n")))
        .isEqualTo(403);

    assertThat(
            TestService.status(service.write("GET /v1/status HTTP/1.1\r\nHost: [::1]:80\r\n\r\n")))
        .isEqualTo(200);
    service.get("/v1/openapi.yaml", "Origin", service.address.toString()).expect(200);
    service
        .get(
            "/",
            "Sec-Fetch-Site",
            "cross-site",
            "Sec-Fetch-Mode",
            "navigate",
            "Sec-Fetch-Dest",
            "document")
        .expect(200);
  }

  /** Returns a file of several chunks. */
  private static String notes(int n) {
    return "n,note\n" + (n + "," + "x".repeat(700) + "\n").repeat(2000);
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(text.getBytes(UTF_8));
    }
    return packed.toByteArray();
  }
}
