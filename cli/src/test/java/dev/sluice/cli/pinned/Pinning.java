package dev.sluice.cli.pinned;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.InputTopics;
import dev.sluice.cli.SystemPostgres;
import dev.sluice.cli.TestProject;
import dev.sluice.cli.http.TestService;
import dev.sluice.embedded.TestServices;
import dev.sluice.schemas.codec.ByteReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes the fixtures of {@link PinnedFormatsTest}, when run with {@code -Dtest=Pinning}. */
class Pinning {
  private static final Pattern TYPES = Pattern.compile("\"@type\":\"\\w+\"");

  @Test
  void write(@TempDir Path directory) throws Exception {
    try (SystemPostgres postgres = new SystemPostgres(directory.resolve("server"))) {
      TestProject project = PinnedFormatsTest.project(directory);
      project.environment.put("SLUICE_POSTGRES", postgres.url("postgres"));
      write(project, postgres);
    }
  }

  private static void write(TestProject project, SystemPostgres postgres) throws IOException {
    Map<String, String> lines = new TreeMap<>();
    try (TestService service = new TestService(project);
        Cluster kafka = new Cluster(TestServices.kafka(), Map.of());
        KafkaConsumer<byte[], byte[]> consumer = kafka.consumer()) {
      Set<TopicPartition> partitions =
          new InputTopics(kafka)
              .survey(
                  topic -> topic.matches("pinned.*(inbox.*|batches|mutations|changes|sequencer.*)"))
              .starts()
              .keySet();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      CompletableFuture<?> work = CompletableFuture.runAsync(() -> work(project, service));
      for (int idle = 0; idle < 10; idle += work.isDone() ? 1 : 0) {
        try {
          consumer.poll(Duration.ofMillis(100)).forEach(record -> keep(record, lines));
        } catch (OffsetOutOfRangeException purged) {
          consumer.seekToBeginning(purged.partitions());
        }
      }
      work.join();
    }
    Files.createDirectories(PinnedFormatsTest.FIXTURES);
    Files.write(PinnedFormatsTest.FIXTURES.resolve("records.tsv"), lines.values());
    Files.write(
        PinnedFormatsTest.FIXTURES.resolve("postgres.sql"),
        postgres
            .run(
                "pg_dump \"$SLUICE_POSTGRES\" --inserts --no-owner --schema=pinned --schema=pinned_meta",
                project.environment)
            .lines()
            .filter(line -> !line.matches("(--.*|\\\\.*)?"))
            .toList());
  }

  private static void work(TestProject project, TestService service) {
    String upload = "/v1/datasets/cities/deliveries?wait=true&period=";
    service.post(upload + "2024-01", "id,city\n1,Oslo\n2,alta\n").expect(200);
    project.sluice("replay", "cities").expect(0);
    service.post(upload + "2024-03", "id,city\n1,Bergen\n").expect(200);
    service.post(upload + "2024-04", "id,city\n1,Hamar\n").expect(200);
    service.post(upload + "2024-05", "id,city\n1,a\n2,b\n").expect(422);
    service
        .post(
            upload + "2024-06",
            ("id,city\n" + "1,Oslo\n".repeat(200_000) + "2,å").getBytes(ISO_8859_1))
        .expect(422);
    project.sluice("undo", "cities", "2024-04").expect(0);
    service
        .post(
            "/v1/datasets/visits/events?wait=true",
            "{\"op\": \"insert\", \"id\": \"a\", \"data\": {\"id\": 1, \"n\": 5}}",
            "Idempotency-Key",
            "k")
        .expect(200);
    project.sluice("recover", "visits").expect(0);
  }

  /** Keeps the first record of each kind, and any that has the first delivery's row. */
  private static void keep(ConsumerRecord<byte[], byte[]> record, Map<String, String> lines) {
    boolean stored = record.topic().endsWith("changelog");
    if (record.value() == null || (stored && record.key().length == 1)) {
      return;
    }
    String kind =
        stored
            ? new String(record.key(), UTF_8).replaceFirst("/.*", "")
            : record
                .topic()
                .replaceFirst(".*-|.*\\.(inbox).*", "$1")
                .replaceFirst("(inbox).*", "$1");
    ByteReader in = new ByteReader(record.value());
    in.readByte();
    String header = in.readString();
    byte[] body = in.readRest();
    lines.putIfAbsent(
        kind
            + TYPES.matcher(header).results().map(type -> type.group()).toList()
            + new String(body, ISO_8859_1).contains("Oslo"),
        kind + "\t" + header + "\t" + HexFormat.of().formatHex(body));
  }
}
