package dev.sluice.cli.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.SystemPostgres;
import dev.sluice.cli.TestProject;
import dev.sluice.cli.TestTopic;
import dev.sluice.cli.correction.ByHand;
import dev.sluice.cli.http.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Follows {@code docs/backup.md} to the letter, with every kind of source running. */
@Tag("extended")
@Timeout(400)
class BackupTest {
  private static final String YAML =
      """
        legacy: {debezium_topics: '%s\\.events\\.relayed'}
        crm: {singer: [sh, tap.sh]}
      datasets:
        files: {mode: append, columns: {n: integer}, deliveries: ['in/*.csv']}
        uploads: &facts {mode: append, columns: {n: integer}}
        requests: *facts
        records: {mode: mutation, mutation_key: n, columns: {n: integer}}
      """;

  /** Emits the numbers after its state. They have no key, so a repeat would show. */
  private static final String TAP =
      """
      from=0
      if [ "$1" = --state ]; then from=$(tr -cd 0-9 <"$2"); fi
      last=$(ls in | wc -l)
      echo '{"type": "SCHEMA", "stream": "tapped", "key_properties": [], "schema": {"properties": {"n": {"type": "integer"}}}}'
      for n in $(seq $((from + 1)) $last); do echo '{"type": "RECORD", "stream": "tapped", "record": {"n": '$n'}}'; done
      echo '{"type": "STATE", "value": {"n": '$last'}}'
      """;

  private static final List<String> KEPT =
      List.of("files", "requests", "records", "orders", "relayed", "tapped");

  @Test
  void allButUploadsComesBackOnce(@TempDir Path directory) throws Exception {

    List<String> blocks =
        Pattern.compile("(?s)```sh\n(.*?)```")
            .matcher(Files.readString(Path.of(System.getProperty("sluice.root"), "docs/backup.md")))
            .results()
            .map(block -> block.group(1))
            .toList();
    try (SystemPostgres postgres = new SystemPostgres(directory.resolve("server"));
        SourceDatabaseFixture shop =
            new SourceDatabaseFixture(directory, "CREATE TABLE orders (n int PRIMARY KEY)", "");
        TestProject upstream = new TestProject(directory.resolve("upstream"), "");
        TestTopic records = new TestTopic(shop.project, "records", 1);
        TestTopic relayed = new TestTopic(upstream, "relayed", 1)) {
      TestProject project = shop.project;
      project.environment.put("SLUICE_POSTGRES", postgres.url("postgres"));
      shop.define(shop.url, YAML.formatted(upstream.name));
      project.write("tap.sh", TAP);
      project.write(
          "marts/total.sql",
          "SELECT sum(n) FROM orders JOIN records USING (n) JOIN files USING (n)");
      BiConsumer<TestService, Integer> feed =
          (service, n) -> {
            project.write("in/" + n + ".csv", "n\n" + n + "\n");
            service.post("/v1/datasets/uploads/deliveries?wait=true", "n\n" + n + "\n").expect(200);
            service.post("/v1/datasets/requests/events", "{\"n\": " + n + "}").expect(202);
            records.send("{'n': " + n + "}");
            relayed.send("{'op': 'c', 'after': {'n': " + n + "}, 'source': {'table': 'relayed'}}");
            shop.sql("INSERT INTO orders VALUES (" + n + ")");
          };

      try (TestService service = new TestService(project)) {
        feed.accept(service, 1);
        shop.run();
        project.sluice("sql", "CREATE VIEW mine AS TABLE total").expect(0);
        feed.accept(service, 2);
        follow(project, postgres, blocks.get(0));
        feed.accept(service, 3);
        shop.run();
      }

      ByHand.sql(project, "CREATE DATABASE restored");
      project.environment.put("SLUICE_POSTGRES", postgres.url("restored"));
      follow(project, postgres, blocks.get(1));
      assertThat(KEPT)
          .allSatisfy(
              table ->
                  assertThat(numbers(project, table)).as(table).containsExactly("1", "2", "3"));

      try (TestService service = new TestService(project)) {
        feed.accept(service, 4);
        shop.run();
      }
      assertThat(KEPT)
          .allSatisfy(
              table ->
                  assertThat(numbers(project, table))
                      .as(table)
                      .containsExactly("1", "2", "3", "4"));
      assertThat(numbers(project, "uploads")).containsExactly("1", "2", "4");
      assertThat(project.value("TABLE mine")).isEqualTo("10");
      project.sluice("verify").expect(0);
    }
  }

  private static void follow(TestProject project, SystemPostgres postgres, String block)
      throws IOException {
    for (String line : block.replace("shop", project.name).lines().toList()) {
      if (line.startsWith("sluice ")) {
        project.sluice(line.substring("sluice ".length())).expect(0);
      } else {
        postgres.run(line, project.environment);
      }
    }
  }

  private static List<String> numbers(TestProject project, String table) {
    return project.rows("SELECT n FROM " + table + " ORDER BY n");
  }
}
