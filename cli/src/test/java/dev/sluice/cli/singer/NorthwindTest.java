package dev.sluice.cli.singer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.TestProject;
import dev.sluice.ingest.SharedData;
import dev.sluice.ingest.singer.protocol.SingerJson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tap-postgres | target-postgres}, with datamill's config. */
class NorthwindTest {
  private static final String TABLES =
      "SELECT tablename FROM pg_tables WHERE schemaname = '%s' ORDER BY 1";

  @Test
  void showsExactlyTheSourcesChangesInHistory(@TempDir Path folder) throws Exception {
    try (TargetSchema target = new TargetSchema(folder);
        TapSource source = new TapSource(target.project).withNorthwind().select("FULL_TABLE", "")) {
      String captured = Files.readString(SharedData.path("northwind/captured/full_table.singer"));
      // The capture may be from any time, and its versions have to come before those of today.
      TestProject.Result first =
          target
              .load(target.datamill(), captured.replace("\"version\": 179909", "\"version\": 1"))
              .expect(0);
      List<String> tables = target.rows(TABLES.formatted(target.project.name));
      assertThat(tables).hasSize(12);
      assertThat(count(target, tables, "")).isEqualTo(3362);
      assertThat(
              SingerJson.tree(first.out().lines().reduce((earlier, later) -> later).orElseThrow())
                  .get("bookmarks"))
          .hasSize(14);

      // A cron job in a fresh container: no state for the tap, and none in Kafka.
      source.session.execute(
          "UPDATE products SET unit_price = 18.5 WHERE product_id = 1; DELETE FROM us_states WHERE state_id = 51");
      target.session.execute(
          "UPDATE "
              + target.project.name
              + "_meta.epoch SET epoch = epoch || '{\"cluster\": \"gone\"}'");
      target.project.environment.put("XDG_STATE_HOME", folder.resolve("fresh").toString());
      assertThat(target.load(target.datamill(), source.sync("")).expect(0).err())
          .contains(
              "Rebuilding",
              "3,361 rows read, 0 inserted, 1 updated, 1 deleted, 3,360 unchanged, 0 rejected");

      assertThat(count(target, tables, "_history")).isEqualTo(3363);
      assertThat(count(target, tables, "_history WHERE _valid_to IS NOT NULL")).isEqualTo(2);
      assertThat(
              target.rows(
                  "SELECT unit_price FROM products_history WHERE product_id = 1 ORDER BY _valid_from"))
          .containsExactly("18.0", "18.5");
      assertThat(
              target.rows("SELECT state_name FROM us_states_history WHERE _valid_to IS NOT NULL"))
          .containsExactly("Wyoming");
      assertThat(
              target.rows(
                  "SELECT order_date, freight, ship_city FROM orders WHERE order_id = 10249"))
          .containsExactly("1996-07-05 00:00:00+00|11.61|Münster");
      target.project.sluice("verify").expect(0);
    }
  }

  private static long count(TargetSchema target, List<String> tables, String rest) {
    return tables.stream()
        .mapToLong(table -> target.session.count("SELECT count(*) FROM " + table + rest))
        .sum();
  }
}
