package dev.sluice.cli.pinned;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.builder.history.Change;
import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.ChangeRecord;
import dev.sluice.builder.plan.HashRange;
import dev.sluice.builder.plan.MutationRecord;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.catalog.Session;
import dev.sluice.cli.TestProject;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.codec.Envelope;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.row.RawRowReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Opens what format 1 wrote. Once that is released, {@link Pinning} must not write it again. */
@Timeout(180)
class PinnedFormatsTest {
  static final Path FIXTURES =
      Path.of(System.getProperty("sluice.root"), "cli/src/test/resources/format-1");

  static final String YAML =
      """
      name: pinned
      datasets:
        cities:
          mode: replace
          mutation_key: id
          columns: {id: integer, city: {type: text, pattern: '[A-Z].*'}}
          read: {max_errors: 1}
          snapshots: {every: year}
        visits: {mode: mutation, mutation_key: id, columns: {id: integer, n: integer}}
      """;

  static final String MART =
      "SELECT city, sum(n) AS n FROM cities JOIN visits USING (id) GROUP BY city";

  private static final Map<String, String> HEADERS =
      Map.of(
          "batches", BatchRecord.class.getName(),
          "mutations", MutationRecord.class.getName(),
          "changes", ChangeRecord.class.getName(),
          "inbox", "dev.sluice.ingest.event.RequestRecord$Header",
          "lane", "dev.sluice.builder.sequence.Lane",
          "progress", "dev.sluice.builder.sequence.Progress",
          "delivery", Delivery.class.getName(),
          "begin", BatchRecord.class.getName(),
          "stream", UUID.class.getName());

  @Test
  void everyKindOfRecordIsReadAndWrittenAsItWas() throws Exception {
    StringBuilder headers = new StringBuilder();
    Set<String> rows = new TreeSet<>();
    for (String line : Files.readAllLines(FIXTURES.resolve("records.tsv"))) {
      String[] fields = line.split("\t", -1);
      byte[] record =
          new ByteWriter()
              .put(1)
              .putSized(fields[1])
              .put(HexFormat.of().parseHex(fields[2]))
              .toArray();
      Envelope<?> opened = Envelope.open(record, Class.forName(HEADERS.get(fields[0])));
      assertThat(Json.read(Json.write(opened.header()), JsonNode.class))
          .isEqualTo(Json.read(fields[1], JsonNode.class));
      headers.append(fields[1]);
      readRows(opened, row -> rows.add(fields[0] + " " + row));
    }
    assertThat(
            Stream.of(
                    BatchRecord.class,
                    Request.class,
                    MutationRecord.class,
                    ChangeRecord.class,
                    Action.class)
                .flatMap(type -> Stream.of(type.getPermittedSubclasses())))
        .allSatisfy(
            kind ->
                assertThat(headers.indexOf("\"@type\":\"" + kind.getSimpleName() + "\""))
                    .as("a fixture of %s", kind)
                    .isNotNegative());
    assertThat(rows).contains("batches Oslo", "mutations PUT 1\tOslo", "changes OPENED 1\tOslo");
  }

  @Test
  void theLedgerIsTakenUpAndANewerOneRefused(@TempDir Path directory) throws Exception {
    try (TestProject project = project(directory);
        Session session = project.database().connect()) {
      session.execute(Files.readString(FIXTURES.resolve("postgres.sql")));

      assertThat(
              project
                  .deliver(
                      "cities", "late.csv", "id,city\n1,Molde\n2,Alta\n", "--period", "2024-02")
                  .expect(0)
                  .err())
          .contains("Rebuilding the stream state");
      assertThat(
              project.rows(
                  "SELECT city, _valid_from::date FROM cities_history WHERE id = 1 ORDER BY 2"))
          .containsExactly("Oslo,2024-01-01", "Molde,2024-02-01", "Bergen,2024-03-01");
      assertThat(project.rows("TABLE totals")).containsExactly("Bergen,5");
      project.sluice("verify").expect(0);
      project.sluice("status").expect(0);
      project.sluice("stats", "cities").expect(0);

      session.execute("UPDATE pinned_meta.migrations SET version = '999' WHERE version = '1'");
      assertThat(project.sluice("run").expect(2).err())
          .contains("a newer release of Sluice wrote it");
    }
  }

  static TestProject project(Path directory) {
    TestProject project = new TestProject(directory, "");
    project.write("sluice.yaml", YAML);
    project.write("marts/totals.sql", MART);
    return project;
  }

  private static void readRows(Envelope<?> record, Consumer<String> rows) {
    if (record.header() instanceof BatchRecord.Chunk) {
      for (RawRowReader row = new RawRowReader(record.body()); row.next(); ) {
        rows.accept(row.text(1));
      }
    } else if (record.header() instanceof MutationRecord.Stage) {
      StagedRow.read(
          record.body(),
          HashRange.ALL,
          row -> rows.accept(row.kind() + " " + new String(row.cells(), UTF_8)));
    } else if (record.header() instanceof ChangeRecord.Changes) {
      for (ByteReader in = new ByteReader(record.body()); in.hasMore(); ) {
        Change change = Change.read(in);
        rows.accept(change.kind() + " " + new String(change.row(), UTF_8));
      }
    }
  }
}
