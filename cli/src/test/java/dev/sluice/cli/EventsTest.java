package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.SessionPool;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.cli.output.Terminal;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.ingest.event.Inbox;
import dev.sluice.ingest.origin.Origins;
import dev.sluice.schemas.row.Reject;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Events from a dataset's public topic. */
class EventsTest extends ServedProjectTest {
  private static final String PEOPLE =
      "mode: mutation, mutation_key: id, columns: {id: integer, city: text, age: integer}";

  @Test
  void insertsMutatesAndDeletesOnTopOfAFile() {
    TestDataset table = dataset(PEOPLE);
    project.write(
        "marts/cities.sql", "SELECT city, count(*) AS n FROM " + table.name() + " GROUP BY 1");
    table.load("2020", "id,city,age\n1,Oslo,30\n2,Alta,40\n3,Alta,50\n4,Alta,60\n");
    try (TestTopic topic = new TestTopic(project, table.name(), 1)) {
      topic.send(
          "{'op': 'mutate', 'time': '2021-01-01T00:00:00Z', 'data': {'id': 1, 'city': ' Molde', 'shoe': 44}}",
          "{'op': 'UPDATE', 'time': '2022-01-01', 'data': {'id': 1, 'age': null}}",
          "{'op': 'insert', 'time': '2021-01-01', 'data': {'id': 2, 'city': 'Bod\u00f8'}}",
          "{'data': {'id': 3}, 'time': '2021-01-01', 'op': 'delete'}",
          "{'op': 'mutate', 'time': '2021-01-01', 'data': {'id': 5, 'age': 5}}");
      topic.send(0, Instant.parse("2023-01-01T00:00:00Z"), "4", null);
      topic.send(
          0,
          Instant.parse("2023-01-01T00:00:00Z"),
          null,
          "{\"id\": 5, \"city\": \"Alta\", \"shoe\": 1}".getBytes(UTF_8));
    }

    assertThat(project.sluice("run").expect(0).out())
        .containsPattern("events +loaded +7 +1 +4 +2 +0 +0");
    assertThat(table.history("id", "city, age, _delivery"))
        .containsExactly(
            "1,Oslo,30,2020,2020-01-01,2021-01-01",
            "1, Molde,30,events,2021-01-01,2022-01-01",
            "1, Molde,,events,2022-01-01,",
            "2,Alta,40,2020,2020-01-01,2021-01-01",
            "2,Bod\u00f8,,events,2021-01-01,",
            "3,Alta,50,2020,2020-01-01,2021-01-01",
            "4,Alta,60,2020,2020-01-01,2023-01-01",
            "5,,5,events,2021-01-01,2023-01-01",
            "5,Alta,5,events,2023-01-01,");
    assertThat(project.sluice("status").expect(0).out())
        .contains("'shoe' (2)", "records behind: 0");
    assertThat(project.sluice("run").expect(0).out()).doesNotContain("events");
    assertThat(project.sluice("undo", table.name(), "events").expect(1).err()).contains("stream");
    project.sluice("undo", table.name(), "2020").expect(0);
    assertThat(table.rows("id, city, age"))
        .containsExactly("1, Molde,", "2,Bod\u00f8,", "5,Alta,5");
    project.sluice("verify").expect(0);
  }

  @Test
  void badRecordsAreRejectedWithTheirPlaceAndReplayedAtTheirTime() {
    TestDataset table = dataset(PEOPLE);
    try (TestTopic topic = new TestTopic(project, table.name(), 1)) {
      topic.send(
          0,
          Instant.parse("2021-05-05T00:00:00Z"),
          null,
          "{\"id\": 1, \"age\": 3000000000}".getBytes(UTF_8));
      topic.send(0, null, null, new byte[] {'{', (byte) 0xFF, 0});
      topic.send(0, null, null, null);
      topic.send(
          "not json",
          "{'op': 'insert', 'id': 2}",
          "{'op': 'merge', 'data': {'id': 2}}",
          "{'op': 'insert', 'time': '2999-01-01', 'data': {'id': 2}}",
          "{'op': 'insert', 'time': 1700000000, 'data': {'id': 2}}",
          "{'op': 'insert', 'data': {'id': 2, 'city': 'a\\u0000b'}}",
          "{'op': 'insert', 'id': 'e1', 'data': {'id': 'x'}}",
          "{'op': 'insert', 'id': 'e1', 'data': {'id': 2}}");
      project.sluice("run").expect(0);

      assertThat(table.rows("id")).containsExactly("2");
      assertThat(table.rejects("line, code"))
          .containsExactly(
              "0,type",
              "1,malformed",
              "2,malformed",
              "3,malformed",
              "4,malformed",
              "5,instruction",
              "6,rule",
              "7,type",
              "8,type",
              "9,type");
      assertThat(project.sluice("rejects", table.name(), "--csv").out())
          .contains(
              "(topic " + topic.name() + ", partition 0, offset 6)",
              "{\"\"op\"\": \"\"insert\"\", \"\"time\"\": \"\"2999-01-01\"\", \"\"data\"\": {\"\"id\"\": 2}}");
    }

    define(
        "datasets:\n  %s: {%s}\n"
            .formatted(table.name(), PEOPLE.replace("age: integer", "age: bigint")));
    project.sluice("replay", table.name()).expect(0);
    assertThat(table.history("id", "age").get(0)).isEqualTo("1,3000000000,2021-05-05,");
    assertThat(table.counts()).containsExactly("11,2,0,0,1,8");
    project.sluice("verify").expect(0);
  }

  @Test
  void factsAreAppendedOnceForEachIdAndRequestsOnceForEachKey() throws IOException {
    TestDataset table = dataset("mode: append, columns: {n: integer}");
    project.sluice("check").expect(0);
    try (TestTopic topic = new TestTopic(project, table.name(), 1);
        Cluster cluster = new Cluster(project.environment.get("SLUICE_KAFKA"), Map.of());
        SessionPool sessions = new SessionPool(project.database());
        Inbox inbox = new Inbox(project.project(), cluster, sessions);
        Session session = project.database().connect()) {
      project.sluice("run").expect(0);
      Inbox.Ticket ticket = null;
      for (int round = 0; round < 2; round++) {
        topic.send(
            "{'op': 'insert', 'id': 'a', 'data': {'n': 1}}",
            "{'op': 'insert', 'id': 'a', 'data': {'n': 1}}",
            "{'n': 2}",
            "{'op': 'insert', 'id': '', 'data': {'n': 3}}");
        Inbox.Draft request =
            inbox.begin(project.project().dataset(table.name()), Optional.of("key"));
        request.add(1, "{\"n\": 4}".getBytes(UTF_8));
        request.add(2, "{\"op\": \"delete\", \"data\": {\"n\": 4}}".getBytes(UTF_8));
        request.add(3, "{\"data\": {\"n\": 4}}".getBytes(UTF_8));
        ticket = request.send();
        assertThat(ticket.isCommitted(session)).isFalse();
        project.sluice("recover", table.name()).expect(0);
        project.sluice("run").expect(0);
      }

      assertThat(table.rows("n")).containsExactly("1", "2", "2", "3", "3", "4");
      assertThat(ticket.isCommitted(session)).isTrue();
      assertThat(ticket.rejects(session)).map(Reject::line).containsExactly(2L, 3L);
      project.sluice("verify").expect(0);
    }
  }

  @Test
  void recordsThatExpiredUnreadStopTheStreamUntilTheyAreGivenUp() {
    TestDataset table = dataset(PEOPLE);
    try (TestTopic topic = new TestTopic(project, table.name(), 1)) {
      topic.send("{'id': 1}");
      project.sluice("run").expect(0);
      topic.send("{'id': 2}", "{'id': 3}");
      topic.expire(2);

      assertThat(project.sluice("run").expect(1).err())
          .contains(topic.name(), "before 2", "--skip-lost");
      assertThat(project.sluice("status").out()).contains("stopped");
      project.sluice("recover", table.name(), "--skip-lost").expect(0);
      project.sluice("run").expect(0);
      assertThat(table.rows("id")).containsExactly("1", "3");
    }
  }

  @Test
  void eventsThatPostgresRefusesWaitAndNoneIsLost() {
    TestDataset table = dataset(PEOPLE);
    table.load("2020", "id,age\n1,1\n");
    project
        .sluice("sql", "ALTER TABLE " + table.name() + " ADD CONSTRAINT young CHECK (age < 99)")
        .expect(0);
    try (TestTopic topic = new TestTopic(project, table.name(), 1)) {
      topic.send("{'id': 2, 'age': 100}", "{'id': 3, 'age': 3}");
      assertThat(project.sluice("run").expect(1).err()).contains("young");
      assertThat(table.count()).isEqualTo(1);

      topic.send("{'id': 4, 'age': 4}");
      project.sluice("sql", "ALTER TABLE " + table.name() + " DROP CONSTRAINT young").expect(0);
      project.sluice("run").expect(0);
      assertThat(table.counts()).containsExactly("3,3,0,0,0,0", "1,1,0,0,0,0");
    }
  }

  @Test
  void aReaderThatIsUpFollowsNewAndRenamedColumns() {
    TestDataset table = dataset(PEOPLE);
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    try (TestTopic topic = new TestTopic(project, table.name(), 1);
        Workshop serve =
            new Workshop(
                project.project(),
                new Terminal(nowhere, nowhere, false),
                new SimpleMeterRegistry())) {
      serve.declare();
      serve.feeds(() -> {}).follow();
      topic.send("{'id': 1, 'city': 'Alta'}");
      await().atMost(Duration.ofMinutes(1)).until(() -> table.count() == 1);

      define(
          "datasets:\n  %s: {mode: mutation, mutation_key: nr, columns: {nr: {type: integer, was: id}, town: {type: text, was: city}, shoe: integer}}\n"
              .formatted(table.name()));
      project.sluice("run").expect(0);
      topic.send("{'nr': 2, 'town': 'Oslo', 'shoe': 44}");
      project.sluice("run").expect(0);

      assertThat(table.rows("nr, town, shoe")).containsExactly("1,Alta,", "2,Oslo,44");
      assertThatThrownBy(
              () ->
                  serve
                      .loader(serve.courier(() -> {}))
                      .deliver(
                          serve.project().dataset(table.name()),
                          Origins.file(project.write("old.csv", "id,city\n3,Alta\n")),
                          Optional.empty(),
                          List.of()))
          .hasMessageContaining("Restart it");
    }
  }

  private record Said(int key, int day, String op, String city, String age) {
    byte[] json(boolean withId) {
      return "{\"op\": \"%s\", \"time\": \"%s\", %s\"data\": {\"id\": %d%s%s}}"
          .formatted(
              op,
              LocalDate.ofEpochDay(day),
              withId ? "\"id\": \"" + key + "-" + day + "\", " : "",
              key,
              city == null ? "" : ", \"city\": \"" + city + "\"",
              age == null ? "" : ", \"age\": " + age)
          .getBytes(UTF_8);
    }
  }

  @Test
  void shuffledAndRepeatedEventsGiveTheHistoryOfOrderedOnesAcrossRecoveries() {
    Random random = new Random(4);
    List<Said> ordered = new ArrayList<>();
    for (int key = 0; key < 400; key++) {
      for (int day = 0; day < 10; day++) {
        ordered.add(
            new Said(
                key,
                day,
                List.of("insert", "mutate", "mutate", "mutate", "delete").get(random.nextInt(5)),
                random.nextInt(3) == 0 ? null : "c" + random.nextInt(2),
                random.nextInt(3) == 0 ? null : "" + random.nextInt(2)));
      }
    }
    List<Said> arrivals = new ArrayList<>(ordered);
    random.ints(1500, 0, ordered.size()).forEach(again -> arrivals.add(ordered.get(again)));
    Collections.shuffle(arrivals, random);

    TestDataset table = dataset(PEOPLE);
    try (TestTopic topic = new TestTopic(project, table.name(), 3)) {
      for (int round = 0; round < 5; round++) {
        for (Said said : arrivals.subList(round * 1100, (round + 1) * 1100)) {
          topic.send(random.nextInt(3), null, null, said.json(said.key % 2 == 0));
        }
        topic.flush();
        project.sluice("run").expect(0);
        if (round % 2 == 1) {
          project.sluice("recover", table.name()).expect(0);
        }
      }
    }

    assertThat(table.history("id", "city, age")).isEqualTo(model(ordered));
    project.sluice("verify").expect(0);
  }

  @Test
  void eventsOfOneTimeKeepTheirOrderAcrossARecovery() {
    TestDataset table = dataset(PEOPLE);
    try (TestTopic topic = new TestTopic(project, table.name(), 1)) {
      for (String event :
          List.of(
              "{'op': 'delete', 'time': '2021-01-01', 'data': {'id': 1}}",
              "{'op': 'insert', 'time': '2021-01-01', 'data': {'id': 1, 'city': 'Alta', 'age': 1}}")) {
        topic.send(event);
        project.sluice("run").expect(0);
      }
      project.sluice("recover", table.name()).expect(0);
      topic.send("{'op': 'mutate', 'time': '2021-01-01', 'data': {'id': 1, 'age': 2}}");
      project.sluice("run").expect(0);
    }

    assertThat(table.history("id", "city, age")).containsExactly("1,Alta,2,2021-01-01,");
  }

  /** Returns the history of events that are in order of key and day. */
  private static List<String> model(List<Said> events) {
    List<String> history = new ArrayList<>();
    List<String> row = null;
    for (Said said : events) {
      row = said.day == 0 ? null : row;
      List<String> base = row == null || said.op.equals("insert") ? List.of("", "") : row;
      List<String> next =
          said.op.equals("delete")
              ? null
              : List.of(
                  Objects.requireNonNullElse(said.city, base.get(0)),
                  Objects.requireNonNullElse(said.age, base.get(1)));
      if (!Objects.equals(next, row)) {
        if (row != null) {
          history.add(history.remove(history.size() - 1) + LocalDate.ofEpochDay(said.day));
        }
        if (next != null) {
          history.add(
              said.key + "," + String.join(",", next) + "," + LocalDate.ofEpochDay(said.day) + ",");
        }
      }
      row = next;
    }
    return history;
  }
}
