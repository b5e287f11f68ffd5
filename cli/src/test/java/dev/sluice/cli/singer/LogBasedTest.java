package dev.sluice.cli.singer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.cli.TestProject;
import dev.sluice.ingest.singer.protocol.SingerJson;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 3, unit = TimeUnit.MINUTES)
class LogBasedTest {
  private static final String TABLES =
      """
      CREATE TABLE items (id int PRIMARY KEY, price numeric, body text); ALTER TABLE items ALTER body SET STORAGE EXTERNAL;
      INSERT INTO items VALUES (1, 1, repeat('x', 9000)), (2, 2, NULL), (3, 3, NULL);
      CREATE TABLE emptied (id int PRIMARY KEY); INSERT INTO emptied VALUES (1), (2);
      CREATE TABLE visits (page text); ALTER TABLE visits REPLICA IDENTITY FULL; INSERT INTO visits VALUES ('a')""";

  @TempDir Path folder;

  @Test
  void sendsChangesAgainUntilTheirStateComesBackAndTablesWholeWhenRecordsCannotTell() throws Exception {
    try (TargetSchema target = new TargetSchema(folder).serving();
        TapSource source = new TapSource(target.project)) {
      source.session.execute(TABLES);
      String first = load(target, source.select("LOG_BASED", "").sync(""));

      source.session.execute(
          """
          UPDATE items SET price = 'NaN' WHERE id = 1; DELETE FROM items WHERE id = 2;
          UPDATE items SET id = 13 WHERE id = 3; INSERT INTO visits VALUES ('a')""");
      String changes = source.sync(first);
      assertThat(TapSource.records(changes))
          .map(record -> record.replaceFirst("\"\\d{4}-.*Z\"", "TIME").replace('"', '\''))
          .containsExactly(
              "{'id':1,'price':'NaN','_sdc_deleted_at':null}",
              "{'id':2,'_sdc_deleted_at':TIME}",
              "{'id':3,'_sdc_deleted_at':TIME}",
              "{'body':null,'id':13,'price':3,'_sdc_deleted_at':null}",
              "{'page':'a','_sdc_deleted_at':null}");
      assertThat(confirmed(source)).isEqualTo(position(first));

      // That output was lost on its way to the target.
      source.session.execute("TRUNCATE emptied; INSERT INTO emptied VALUES (2), (4)");
      String again = source.sync(first);
      assertThat(TapSource.records(again)).startsWith(TapSource.records(changes).toArray(String[]::new));
      assertThat(replaced(again)).containsExactly("emptied");
      String second = load(target, again);
      assertEqual(target, source);
      assertThat(target.rows("SELECT id, _valid_to IS NULL FROM emptied_history ORDER BY 1"))
          .containsExactly("1|f", "2|t", "4|t");

      source.session.execute(
          "UPDATE items SET id = 11 WHERE id = 1; UPDATE visits SET page = 'b' WHERE ctid = '(0,1)'; INSERT INTO emptied VALUES (5)");
      String whole = source.sync(second);
      assertThat(replaced(whole)).containsExactly("items", "visits");
      assertThat(confirmed(source)).isEqualTo(position(second)).isGreaterThan(position(first));
      load(target, whole);
      assertEqual(target, source);

      TestProject.Result behind = source.run(first).expect(0);
      assertThat(behind.err()).contains("has moved on past this state");
      assertThat(replaced(behind.out())).containsExactly("emptied", "items", "visits");

      source.disconnect();
      assertThat(source.session.count("SELECT count(*) FROM pg_publication")).isZero();
      assertThat(source.session.count("SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"))
          .isZero();

      source.session.execute(
          "CREATE TABLE parted (id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE rest PARTITION OF parted DEFAULT");
      assertThat(source.select("LOG_BASED", "").run("").expect(2).err())
          .contains("both public.parted and its partition public.rest");
    }
  }

  /** Returns the last state that the target prints. */
  private static String load(TargetSchema target, String messages) {
    List<String> states =
        target.load(target.meltano().put("hard_delete", true), messages).expect(0).out().lines().toList();
    return states.get(states.size() - 1);
  }

  private static void assertEqual(TargetSchema target, TapSource source) {
    for (String query : List.of("SELECT id, price, body FROM items", "SELECT id FROM emptied", "SELECT page FROM visits")) {
      assertThat(target.rows(query)).containsExactlyInAnyOrderElementsOf(TargetSchema.rows(source.session, query));
    }
  }

  private static List<String> replaced(String messages) {
    return TapSource.messages(messages, "ACTIVATE_VERSION").stream()
        .map(message -> message.get("stream").asText())
        .toList();
  }

  private static long position(String state) {
    List<JsonNode> positions = SingerJson.tree(state).findValues("lsn");
    assertThat(positions).hasSize(3).containsOnly(positions.get(0));
    return positions.get(0).asLong();
  }

  private static long confirmed(TapSource source) {
    return source.session.count(
        "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE database = current_database() AND NOT temporary");
  }
}
