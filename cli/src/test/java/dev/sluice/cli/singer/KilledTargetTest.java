package dev.sluice.cli.singer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.ingest.publish.Pause;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The target is killed at seeded points, and the tap resumes from the last state that it printed. */
@Tag("extended")
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class KilledTargetTest {
  /** Each is named after its replication method. */
  private static final List<String> TABLES = List.of("full_table", "incremental", "log_based");

  private static final int KILLS = Integer.getInteger("sluice.kills", 4);

  private final Random random = new Random(Long.getLong("sluice.seed", 1));

  @TempDir Path folder;

  @Test
  void keyedStreamsEndEqualToTheirSource() throws Exception {
    try (TargetSchema target = new TargetSchema(folder).serving();
        TapSource source = new TapSource(target.project)) {
      source.session.execute("CREATE SEQUENCE revisions");
      for (String table : TABLES) {
        source.session.execute(
            "CREATE TABLE %s (id int PRIMARY KEY, revision bigint DEFAULT nextval('revisions'))".formatted(table));
      }
      source.select(table -> table.toUpperCase(Locale.ROOT), "revision");
      ObjectNode config = target.datamill().put("hard_delete", true).put("max_batch_rows", 500);

      String state = "";
      for (int kill = 0; kill < KILLS; kill++) {
        change(source);
        state = loadAndKill(target, config, source.sync(state));
      }
      target.load(config, source.sync(state)).expect(0);

      for (String table : TABLES) {
        String query = "SELECT id, revision FROM " + table + " ORDER BY id";
        assertThat(target.rows(query)).as(table).isEqualTo(TargetSchema.rows(source.session, query));
      }
      target.project.sluice("verify").expect(0);
      source.disconnect();
    }
  }

  private void change(TapSource source) {
    for (String table : TABLES) {
      int from = random.nextInt(3000);
      source.session.execute(
          "INSERT INTO %s SELECT generate_series(%d, %<d + 3000) ON CONFLICT (id) DO UPDATE SET revision = excluded.revision"
              .formatted(table, from));
      if (!table.equals("incremental")) {
        source.session.execute("DELETE FROM %s WHERE id %% 10 = %d".formatted(table, random.nextInt(10)));
      }
    }
  }

  /** Waits for a first state, sends some of the rest, and kills it while that is on its way. */
  private String loadAndKill(TargetSchema target, ObjectNode config, String messages)
      throws Exception {
    Process process = target.project.spawn("target-postgres", "--config", target.file(config));
    int known = states(target).size();
    byte[] bytes = messages.getBytes(UTF_8);
    int head = messages.indexOf('\n', messages.indexOf("\"STATE\"")) + 1;
    process.getOutputStream().write(bytes, 0, head);
    process.getOutputStream().flush();
    Patience.until(() -> states(target).size() > known, target.project::processLog);
    process.getOutputStream().write(Arrays.copyOfRange(bytes, head, random.nextInt(bytes.length / 3, bytes.length)));
    process.getOutputStream().flush();
    Pause.millis(random.nextInt(1000));
    assertThat(process.isAlive()).as(target.project::processLog).isTrue();
    process.destroyForcibly().waitFor();
    return states(target).stream().reduce((earlier, later) -> later).orElseThrow();
  }

  private static List<String> states(TargetSchema target) {
    return target.project.processLog().lines().filter(line -> line.matches("\\{.*}")).toList();
  }
}
