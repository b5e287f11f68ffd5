package dev.sluice.cli.source;

import static dev.sluice.schemas.project.Instruction.DELETE;
import static dev.sluice.schemas.project.Instruction.INSERT;
import static dev.sluice.schemas.project.Instruction.MUTATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.cli.TestProject;
import dev.sluice.cli.output.Terminal;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.ingest.publish.SpanLostException;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Discovery;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.row.Heading;
import dev.sluice.schemas.row.RawRowWriter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What every source's stream relies on: whole spans, fencing, log order and cuts. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class SpansTest {
  private TestProject project;
  private Workshop workshop;

  @BeforeAll
  void serve(@TempDir Path directory) {
    project = new TestProject(directory, "sources: {shop: {debezium_topics: 'no-such-topic'}}");
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    workshop =
        new Workshop(
            project.project(), new Terminal(nowhere, nowhere, false), new SimpleMeterRegistry());
    workshop.declare();
  }

  @AfterAll
  void stop() {
    workshop.close();
  }

  @Test
  void aLaterSenderFencesAnEarlierOneAndNothingOfALostSpanShows() {
    Dataset left = declare("lefts", "id");
    Dataset right = declare("rights", "id");
    Outlet zombie = open("fenced", left, right);
    write(zombie, left, INSERT, 1, "1", "a");
    write(zombie, right, INSERT, 1, "1", "a");
    zombie.end("one");

    Outlet successor = open("fenced", left, right);
    assertThat(successor.position()).contains("one");
    write(zombie, left, INSERT, 2, "2", "zombie");
    zombie.end("two");
    assertThatThrownBy(zombie::settle).isInstanceOf(SpanLostException.class);

    // One dataset's state is given up under the first span, which takes the second with it.
    write(successor, left, INSERT, 3, "3", "lost");
    write(successor, right, INSERT, 3, "3", "lost");
    new Datasets(workshop.session()).startGeneration(right.name());
    successor.end("three");
    write(successor, left, INSERT, 4, "4", "lost");
    assertThatThrownBy(
            () -> {
              successor.end("four");
              successor.settle();
            })
        .isInstanceOf(SpanLostException.class);

    Outlet third = open("fenced", left, right);
    assertThat(third.position()).contains("one");
    write(third, left, INSERT, 5, "3", "b");
    third.end("three");
    assertThat(third.settle().inserted()).isEqualTo(1);
    assertThat(
            project.rows("SELECT id, v FROM lefts UNION ALL SELECT id, v FROM rights ORDER BY 1"))
        .containsExactly("1,a", "1,a", "3,b");
  }

  @Test
  void theLogsOrderDecidesAndASnapshotInventsNoVersions() {
    Dataset table = declare("keyed", "id");
    Outlet outlet = open("keyed", table);
    for (String id : List.of("1", "2", "3", "4")) {
      write(outlet, table, INSERT, 10, id, "a");
    }
    write(outlet, table, DELETE, 12, "4", "");
    outlet.end("1");
    outlet.settle();
    new Datasets(workshop.session()).startGeneration(table.name());

    outlet = open("keyed", table);
    write(outlet, table, INSERT, 5, "4", "back");
    write(outlet, table, MUTATE, 5, "3", "late");
    outlet.end("2");
    outlet.part(table).cut(20);
    write(outlet, table, INSERT, 20, "1", "a");
    write(outlet, table, INSERT, 20, "2", "b");
    outlet.end("3");
    outlet.part(table).retire(30, "v", "b");
    outlet.end("4");
    outlet.settle();

    assertThat(
            project.rows(
                "SELECT id, v, (extract(epoch FROM _valid_from) * 1e6)::int, (extract(epoch FROM _valid_to) * 1e6)::int FROM keyed_history ORDER BY 1, 3"))
        .containsExactly(
            "1,a,10,30",
            "2,a,10,20",
            "2,b,20,",
            "3,a,10,11",
            "3,late,11,20",
            "4,a,10,12",
            "4,back,12,20");
    project.sluice("verify").expect(0);
  }

  @Test
  void withoutAKeyADeleteTakesOneEqualRowAndACutAllBeforeIt() {
    Dataset table = declare("keyless");
    Outlet outlet = open("keyless", table);
    write(outlet, table, INSERT, 1, "9", "before");
    outlet.end("1");
    write(outlet, table, INSERT, 2, "8", "before");
    outlet.part(table).cut(2);
    for (String id : List.of("1", "1", "1", "2")) {
      write(outlet, table, INSERT, 2, id, "a");
    }
    write(outlet, table, DELETE, 2, "1", "a");
    write(outlet, table, DELETE, 2, "2", "other");
    outlet.end("2");
    outlet.settle();

    assertThat(project.rows("SELECT id, v FROM keyless ORDER BY 1"))
        .containsExactly("1,a", "1,a", "2,a");
    project.sluice("verify").expect(0);
  }

  private Dataset declare(String name, String... key) {
    return workshop
        .declarer()
        .declare(
            new Discovery(
                "shop",
                name,
                name,
                List.of(
                    new Discovery.Field("id", ColumnType.parse("integer")),
                    new Discovery.Field("v", ColumnType.parse("text"))),
                List.of(key)));
  }

  private Outlet open(String stream, Dataset... datasets) {
    return Outlet.open(workshop.courier(), stream, List.of(datasets), ZoneOffset.UTC);
  }

  private static void write(
      Outlet outlet, Dataset dataset, Instruction instruction, long time, String id, String value) {
    RawRowWriter row =
        outlet.part(dataset).begin(new Heading(instruction, time, "log position", time));
    row.text(id);
    row.text(value);
    row.end();
  }
}
