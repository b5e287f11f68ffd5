package dev.sluice.cli.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.builder.table.TableColumn;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.cli.TestProject;
import dev.sluice.cli.output.Terminal;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.embedded.TestServices;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A database of its own on the tests' server, and a project that follows it. */
final class SourceDatabaseFixture implements AutoCloseable {
  /** SQL for text that is stored outside its row. */
  static final String LARGE =
      "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 400) n)";

  final TestProject project;
  final Session source;
  final String url;
  private final String name;
  private final StringWriter notes = new StringWriter();
  private Optional<Workshop> follower = Optional.empty();

  /**
   * Takes the SQL that fills the source, and what follows {@code sources} in {@code sluice.yaml}.
   */
  SourceDatabaseFixture(Path directory, String sql, String more) {
    project = new TestProject(directory, "");
    name = project.name + "_source";
    onServer("CREATE DATABASE " + name);
    url = TestServices.postgresUrl().replaceFirst("/\\w+$", "/" + name);
    define(url, more);
    source = connect();
    source.execute(sql);
  }

  void define(String address, String more) {
    project.define(
        "time_zone: Asia/Kolkata\nsources:\n  shop:\n    cdc: '" + address + "'\n" + more);
  }

  Session connect() {
    return new Database(url, "public", ZoneId.of("Asia/Kolkata")).connect();
  }

  /** Commits each statement by itself. */
  void sql(String... statements) {
    Stream.of(statements).forEach(source::execute);
  }

  /** Reads the source in the background, as {@code serve} does. A run then only waits for it. */
  void follow() {
    project.serving();
    PrintWriter out = new PrintWriter(notes);
    Workshop workshop =
        new Workshop(project.project(), new Terminal(out, out, false), new SimpleMeterRegistry());
    follower = Optional.of(workshop);
    workshop.feeds(() -> {}).follow();
    await().atMost(Duration.ofMinutes(1)).until(() -> notes().contains("taking a snapshot"));
  }

  /** Returns what the background reader has said. */
  String notes() {
    return notes.toString();
  }

  TestProject.Result run() {
    return project.sluice("run").expect(0);
  }

  /** Compares the text of every value of the source's tables with that in their datasets. */
  void assertMirrored(String... tables) {
    try (Session target = project.database().connect()) {
      for (String table : tables) {
        String columns =
            TableColumn.of(source, table).stream().map(TableColumn::quoted).collect(joining(", "));
        String query = "COPY (SELECT " + columns + " FROM " + table + ") TO STDOUT";
        assertThat(lines(target, query)).as(table).isEqualTo(lines(source, query));
      }
    }
  }

  /** Returns a position of the source's slot, such as {@code confirmed_flush_lsn}. */
  long slot(String position) {
    return source.count(
        "SELECT "
            + position
            + " - '0/0' FROM pg_replication_slots WHERE database = current_database() AND NOT temporary");
  }

  @Override
  public void close() throws Exception {
    follower.ifPresent(Workshop::close);
    project.close();
    source.close();
    await()
        .ignoreExceptions()
        .untilAsserted(() -> onServer("DROP DATABASE " + name + " WITH (FORCE)"));
  }

  static List<String> lines(Session session, String copy) {
    List<String> lines = new ArrayList<>();
    session.copyOut(copy, line -> lines.add(new String(line, UTF_8)));
    return lines.stream().sorted().toList();
  }

  private static void onServer(String sql) {
    try (Session server =
        new Database(TestServices.postgresUrl(), "public", ZoneOffset.UTC).connect()) {
      server.execute(sql);
    }
  }
}
