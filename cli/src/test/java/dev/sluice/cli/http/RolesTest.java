package dev.sluice.cli.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.cli.TestProject;
import dev.sluice.cli.http.TestService.Answer;
import dev.sluice.cli.wiring.Service.Role;
import dev.sluice.embedded.EmbeddedKafka;
import dev.sluice.schemas.codec.Envelope;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The roles apart, and what a 202 promises while the other one is away. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class RolesTest {
  private static final String EVENTS = "/v1/datasets/facts/events";
  private static final String DELIVERIES = "/v1/datasets/facts/deliveries";

  private TestProject project;

  @BeforeEach
  void define(@TempDir Path directory) {
    project =
        new TestProject(
            directory,
            "datasets: {facts: {mode: append, columns: {n: integer}, deliveries: ['in/*.csv']}}");
  }

  @AfterEach
  void stop() throws Exception {
    project.close();
  }

  @Test
  void whatIsAcceptedWithoutABuilderOutlivesAStopAndARecovery() throws IOException {
    project.write("in/a.csv", "n\n1\n");
    TestService ingest = new TestService(project, Role.INGEST);
    ingest.get("/health/ready").expect(200);
    ingest.post(EVENTS, "{\"n\": 2}").expect(202);
    Socket waiting =
        ingest.write(
            "POST "
                + DELIVERIES
                + "?wait=true HTTP/1.1\r\nHost: localhost\r\nContent-Length: 4\r\n\r\nn\n3\n");
    await()
        .until(
            () ->
                !project
                    .rows(
                        "SELECT id FROM "
                            + project.name
                            + "_meta.uploads WHERE after_batch IS NOT NULL")
                    .isEmpty());
    ingest.close();

    assertThat(TestService.status(waiting)).isEqualTo(202);
    assertThat(project.rows("TABLE facts")).isEmpty();

    project.sluice("recover").expect(0);
    project.sluice("run").expect(0);

    assertThat(project.rows("SELECT n FROM facts ORDER BY n")).containsExactly("1", "2", "3");
  }

  @Test
  void uploadsFollowAColumnThatAnotherProcessHasAdded() {
    try (TestService service = new TestService(project)) {
      project
          .define("datasets: {facts: {mode: append, columns: {n: integer, m: integer}}}")
          .sluice("run")
          .expect(0);
      service.post(DELIVERIES + "?wait=true", "n,m\n1,2\n").expect(200);
      assertThat(project.rows("SELECT n, m FROM facts")).containsExactly("1,2");
    }
  }

  @Test
  void excludedFieldsNeverReachKafka() throws IOException {
    project.define(
        """
        datasets:
          facts:
            mode: mutation
            mutation_key: n
            columns: {n: integer, note: text}
            exclude: [card]
            read: {max_errors: 1}
            archive: archive
        """);
    String file = "n,Card,note\n1,hidden,uploaded\n2,hidden\n";
    try (TestService ingest = new TestService(project, Role.INGEST)) {
      ingest
          .post(
              EVENTS,
              """
              {"n": 3, "note": "posted", "card": "hidden"}
              {"op": "insert", "card": "hidden", "data": {"n": 4, "CARD": "hidden"}}
              {"op": "upsert", "data": {"n": 5, "card": "hidden"}}
              {"n": 6, "card": "hidden"
              {"n": 7, "note": "\\ud800"}""")
          .expect(202);
      ingest.post(DELIVERIES + "?period=2024", file).expect(202);
      ingest
          .post(DELIVERIES, "[{\"card\": \"hidden\"", "Content-Type", "application/json")
          .expect(422);

      assertThat(heldByKafka(".inbox.facts")).contains("posted").doesNotContain("hidden");
      assertThat(heldByKafka(".uploads")).contains("uploaded").doesNotContain("hidden");
    }
    project.sluice("run").expect(0);

    assertThat(project.rows("SELECT n, note FROM facts ORDER BY n"))
        .containsExactly("1,uploaded", "3,posted", "4,");
    assertThat(project.sluice("rejects", "facts", "--csv").expect(0).out())
        .hasLineCount(5)
        .contains("upsert", "not a JSON object", "surrogate")
        .doesNotContain("hidden");
    assertThat(project.directory.resolve("archive/facts"))
        .isDirectoryContaining("glob:**/2024-*.zip");
    assertThat(project.rows("SELECT digest FROM " + project.name + "_meta.deliveries WHERE id > 0"))
        .containsExactly(DigestUtils.sha256Hex(file));
  }

  @Test
  void anUploadWhoseRelayWasCutShortStaysUndone() {
    String upload;
    try (TestService marts = new TestService(project, Role.MARTS)) {
      marts.get("/").expect(404);
      try (TestService ingest = new TestService(project, Role.INGEST)) {
        upload =
            ingest
                .post(DELIVERIES + "?name=a.csv&wait=true", "n\n1\n")
                .expect(200)
                .header("Location");
      }
      // As if the process had died between the commit of the rows and that of the result.
      project
          .sluice(
              "sql", "UPDATE " + project.name + "_meta.uploads SET state = 'queued', result = NULL")
          .expect(0);
      project.sluice("undo", "facts", "a.csv").expect(0);

      try (TestService ingest = new TestService(project, Role.INGEST)) {
        Answer result = ingest.get(upload + "?wait=true");

        assertThat(List.of(result.at("/status"), result.at("/counts/inserted")))
            .containsExactly("loaded", "1");
        assertThat(project.rows("TABLE facts")).isEmpty();
      }
    }
  }

  @Test
  @Tag("extended")
  void uploadsWaitBehindAParkedOneWhichUndoGivesUp() {
    try (TestService service = new TestService(project)) {
      project.sluice("sql", "ALTER TABLE facts ADD CHECK (n > 0)").expect(0);
      Answer parked = service.post(DELIVERIES + "?name=a.csv&wait=true", "n\n-1\n").expect(202);
      Answer behind = service.post(DELIVERIES + "?name=b.csv", "n\n2\n").expect(202);

      assertThat(parked.at("/status")).isEqualTo("parked");
      project.sluice("undo", "facts", "a.csv").expect(0);

      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> service.get(behind.header("Location")).at("/status").equals("loaded"));
      assertThat(service.get(parked.header("Location")).at("/status")).isEqualTo("refused");
      assertThat(project.rows("SELECT n FROM facts")).containsExactly("2");
    }
  }

  @Test
  @Tag("extended")
  void aKafkaThatIsAwayIsWorthAnotherTry() {
    EmbeddedKafka kafka = EmbeddedKafka.join(project.directory.resolve("broker"));
    project.environment.put("SLUICE_KAFKA", kafka.bootstrapServers());
    try (TestService ingest = new TestService(project, Role.INGEST)) {
      kafka.close();
      CompletableFuture<Answer> events =
          CompletableFuture.supplyAsync(() -> ingest.post(EVENTS, "{\"n\": 1}"));

      assertThat(ingest.post(DELIVERIES, "n\n1\n").expect(503).header("Retry-After"))
          .isEqualTo("5");
      assertThat(events.join().expect(503).header("Retry-After")).isEqualTo("5");
      assertThat(ingest.get("/").expect(200).body()).contains("facts");
    }
  }

  @Test
  void withATokenOnlyTheProbesAreOpenAndTheSecondTokenOnlyReads() {
    project.environment.putAll(
        Map.of("SLUICE_TOKEN", "full-secret\n", "SLUICE_READ_TOKEN", "read-secret"));
    try (TestService ingest = new TestService(project, Role.INGEST)) {
      Stream.of("/health/live", "/health/ready", "/metrics", "/assets/console.css")
          .forEach(path -> ingest.get(path).expect(200));
      Stream.of(
              "/v1/status",
              "/",
              "/datasets/facts/rows",
              "/datasets/facts/rejects.csv",
              "/assets/../datasets/facts")
          .forEach(path -> ingest.get(path).expect(401));
      ingest.post(EVENTS, "{}", "Authorization", "Bearer full").expect(401);
      ingest.post(EVENTS, "{}", "Authorization", "Bearer read-secret").expect(403);
      ingest.get("/v1/status", "Authorization", "Bearer read-secret").expect(200);
      ingest.post(EVENTS, "{}", "Authorization", "bearer full-secret").expect(202);

      String[] form = {"Content-Type", "application/x-www-form-urlencoded"};
      ingest.post("/sign-in", "token=wrong", form).expect(401);
      Answer signedIn =
          ingest.post("/sign-in", "token=read-secret&next=//other.example", form).expect(303);
      String cookie = signedIn.header("Set-Cookie").replaceFirst(";.*", "");

      assertThat(signedIn.header("Location")).isEqualTo("/");
      assertThat(signedIn.header("Set-Cookie"))
          .contains("HttpOnly", "SameSite")
          .doesNotContain("secret");
      assertThat(ingest.get("/datasets/facts", "Cookie", cookie).expect(200).body())
          .doesNotContain("Upload");
      ingest.post("/datasets/facts/replay", "", "Cookie", cookie).expect(403);
      ingest.get("/", "Cookie", cookie.replaceFirst("=", "=9")).expect(401);
    }
  }

  /** Returns the text of a topic's only record. Requests of events are compressed. */
  private String heldByKafka(String suffix) throws IOException {
    TopicPartition topic = new TopicPartition(project.name + suffix, 0);
    try (Cluster cluster = new Cluster(project.environment.get("SLUICE_KAFKA"), Map.of());
        Consumer<byte[], byte[]> consumer = cluster.consumer()) {
      consumer.assign(List.of(topic));
      consumer.seek(topic, 0);
      assertThat(consumer.endOffsets(List.of(topic))).containsValue(1L);
      byte[] value = consumer.poll(Duration.ofMinutes(1)).records(topic).get(0).value();
      return new String(
          suffix.equals(".uploads")
              ? value
              : new InflaterInputStream(
                      new ByteArrayInputStream(Envelope.open(value, JsonNode.class).body()))
                  .readAllBytes(),
          UTF_8);
    }
  }
}
