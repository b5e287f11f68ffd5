package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.cli.output.Terminal;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.ingest.LocalServer;
import dev.sluice.ingest.delivery.ReadingProgress;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.io.WKBReader;

/** Origins and ways of reading, from the command line to Postgres. */
class OriginsTest {
  private static final LocalServer SERVER = new LocalServer();
  private static final String KEYED =
      "mode: replace, mutation_key: id, columns: {id: integer, name: text}";
  private static TestProject project;

  @BeforeAll
  static void start(@TempDir Path directory) {
    project = new TestProject(directory, "datasets: {idle: {" + KEYED + "}}").serving();
  }

  @AfterAll
  static void stop() throws Exception {
    SERVER.close();
    project.close();
  }

  @Test
  void downloadsAFileOnceAndGoesOnPastABrokenOne() {
    SERVER
        .serve("/whole.csv", "id,name\n1,a\n2,b\n")
        .serve("/next.csv", "id,name\n2,c\n")
        .on(
            "/cut.csv",
            exchange -> LocalServer.answer(exchange, "id,name\n1,a\n2,b\n".getBytes(UTF_8), 4));
    String dataset =
        "%1$s: {"
            + KEYED
            + ", deliveries: [{file: '"
            + SERVER.address()
            + "/%1$s.csv?sign=x', token: t}]}";
    define("datasets: {" + dataset.formatted("cut") + ", " + dataset.formatted("whole") + "}");

    assertThat(project.sluice("run").expect(3).err())
        .contains("cut cut.csv is out of reach")
        .doesNotContain("sign=");
    assertThat(project.rows("TABLE cut")).isEmpty();
    define("datasets: {" + dataset.formatted("whole") + "}").sluice("run").expect(0);
    assertThat(SERVER.requests).containsOnlyOnce("GET /whole.csv?sign=x Bearer t");

    project.sluice("deliver", "whole", SERVER.address() + "/next.csv").expect(0);
    assertThat(project.sluice("deliver", "whole", SERVER.address() + "/gone.csv").expect(1).err())
        .contains("Cannot find");
    assertThat(project.rows("SELECT id, name, _delivery FROM whole"))
        .containsExactly("2,c,next.csv");
  }

  @Test
  void loadsATableOnceAndAQueryEachTime() {
    String columns =
        "mode: replace, mutation_key: id, columns: {id: integer, t: text, n: numeric, at: timestamptz, j: jsonb, b: bytea, f: double precision}";
    String values = "SELECT id, t, t IS NULL, n, at, j::jsonb, b, f FROM %s ORDER BY id";
    define(
        """
        datasets: {filled: {%1$s, read: {decimal: ",", header: false}, deliveries: [{table: '"Old Table"', period: initial}]},
          copied:
            {%1$s, deliveries: [{query: 'SELECT * FROM "Old Table" WHERE id > 1;', database: "${SLUICE_POSTGRES}"}]}}
        """
            .formatted(columns));
    project
        .sluice(
            "sql",
            """
        CREATE TABLE "Old Table" AS SELECT * FROM (VALUES
          (1, E' a\\\\"\\n\\x01 ', 1.500, '2024-01-05 10:00:00.123456+02'::timestamptz, E'{"a":\\n[1]}'::json, '\\x00ff'::bytea, 0.1::float8),
          (2, '', 'NaN', 'infinity', '"x"', '', '-Infinity'),
          (3, NULL, NULL, NULL, NULL, NULL, NULL)) AS v(id, t, n, at, j, b, f)""")
        .expect(0);

    project.sluice("run").expect(0);
    assertThat(project.rows(values.formatted("filled")))
        .isEqualTo(project.rows(values.formatted("\"Old Table\"")));
    project.sluice("sql", "DELETE FROM \"Old Table\" WHERE id = 2").expect(0);
    project.sluice("run").expect(0);
    assertThat(project.rows("SELECT (SELECT count(*) FROM filled), id FROM copied"))
        .containsExactly("3,3");

    define(
        "datasets: {copied: {"
            + columns
            + ", deliveries: [{query: 'SELECT 1 / (3 - id) AS id FROM filled'}]}}");
    assertThat(project.sluice("run").expect(1).err()).contains("division by zero");
  }

  @Test
  void countsFilteredRowsAndDeletesNothingForAPartialDelivery() {
    String yaml = "datasets: {part: {" + KEYED + ", read: {select: {name: [a, b]}%s}}}";
    String next = "id,name\n1,b\n5,x\n6,a\n7,a\n";
    define(yaml.formatted(""))
        .deliver("part", "p1.csv", "id,name\n1,a\n2,b\n3,x\n", "--period", "2023")
        .expect(0);
    define(yaml.formatted(", max_rows: 2"))
        .deliver("part", "p2.csv", next, "--period", "2024")
        .expect(0);

    assertThat(project.rows("SELECT id FROM part ORDER BY 1")).containsExactly("1", "2", "6");
    assertThat(
            project.rows(
                "SELECT rows_read, filtered, deleted FROM "
                    + project.name
                    + "_meta.deliveries WHERE dataset = 'part' ORDER BY id"))
        .containsExactly("3,1,0", "3,1,0");
    assertThat(project.deliver("part", "p2.csv", next, "--period", "2024").expect(0).out())
        .contains("already loaded");
    define(yaml.formatted("")).deliver("part", "p2.csv", next, "--period", "2024").expect(1);
    project.deliver("part", "p2.csv", next, "--period", "2024", "--replace").expect(0);
    assertThat(project.rows("SELECT id FROM part ORDER BY 1")).containsExactly("1", "6", "7");
  }

  @Test
  void archivesWhatIsLoadedAndNothingElse() throws IOException {
    define("datasets: {kept: {" + KEYED + ", archive: done}}");
    project.deliver("kept", "bad.csv", "id,name\nx,a\n").expect(1);
    project.deliver("kept", "good.csv", "id,name\n1,a\n").expect(0);

    try (Stream<Path> files = Files.list(project.directory.resolve("done/kept"))) {
      List<Path> zips = files.toList();
      assertThat(zips).hasSize(1);
      try (ZipFile zip = new ZipFile(zips.get(0).toFile())) {
        assertThat(zip.getInputStream(zip.getEntry("data/good.csv"))).hasContent("id,name\n1,a\n");
        assertThat(zip.getInputStream(zip.getEntry("settings.json")))
            .asString(UTF_8)
            .contains("\"mutation_key\":[\"id\"]");
      }
    }
  }

  @Test
  void reprojectsFeaturesWhoseCrsComesLastAndAgainInAReplay() {
    String yaml =
        "datasets: {places: {mode: append, columns: {n: {type: integer, max: %d}, at: geometry}, read: {max_errors: 1}}}";
    String feature =
        "{'type':'Feature','properties':{'n':%d},'geometry':{'type':'Point','coordinates':[500000,0]}}";
    String document =
        "{'features':[%s,%s],'crs':{'properties':{'name':'urn:ogc:def:crs:EPSG::32632'}}}";
    define(yaml.formatted(1))
        .deliver(
            "places",
            "p.geojson",
            document.formatted(feature.formatted(1), feature.formatted(2)).replace('\'', '"'))
        .expect(0);
    define(yaml.formatted(2)).sluice("replay", "places").expect(0);

    // Zone 32's central meridian, 9 degrees east, on the equator.
    assertThat(project.rows("SELECT encode(at, 'hex') FROM places"))
        .hasSize(2)
        .allSatisfy(
            hex ->
                assertThat(
                        new WKBReader()
                            .read(WKBReader.hexToBytes(hex))
                            .getCoordinate()
                            .distance(new Coordinate(9, 0)))
                    .isLessThan(1e-9));
  }

  @Test
  void watchesForFilesAndKeepsTheirOrderWhileOneIsBeingWritten() throws IOException {
    define(
        "datasets: {watched: {"
            + KEYED
            + ", deliveries: [{file: 'in/*.csv', poll: 1s, settle: 1s}]}}");
    project.write("in/1.csv", "id,name\n1,a\n");
    List<String> read = new CopyOnWriteArrayList<>();
    StringWriter printed = new StringWriter();
    Terminal terminal = new Terminal(new PrintWriter(printed), new PrintWriter(printed), false);
    String loaded =
        "SELECT delivery, rows_read FROM "
            + project.name
            + "_meta.deliveries WHERE dataset = 'watched' ORDER BY id";
    try (Workshop workshop = new Workshop(project.project(), terminal, new SimpleMeterRegistry())) {
      workshop.declare();
      ReadingProgress progress =
          (label, size, stored) -> {
            read.add(label);
            return stored;
          };
      workshop.watch(() -> {}, progress).join();
      try (OutputStream writer = Files.newOutputStream(project.directory.resolve("in/2.csv"))) {
        writer.write("id,name\n1,b\n".getBytes(UTF_8));
        project.write("in/3.csv", "id,name\n1,c\n");
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> printed.toString().contains("it waits for 2.csv"));
        writer.write("2,b\n".getBytes(UTF_8));
      }
      await().atMost(Duration.ofMinutes(1)).until(() -> project.rows(loaded).size() == 3);
    }

    assertThat(project.rows(loaded)).containsExactly("1.csv,1", "2.csv,2", "3.csv,1");
    assertThat(read).containsOnlyOnce("watched 1.csv");
  }

  /** Keeps one dataset in every definition, by which the schema is known as the project's. */
  private static TestProject define(String yaml) {
    return project.define(yaml.replace("datasets: {", "datasets: {idle: {" + KEYED + "}, "));
  }
}
