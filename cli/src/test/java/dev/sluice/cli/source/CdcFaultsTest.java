package dev.sluice.cli.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.cli.TestProject;
import dev.sluice.embedded.EmbeddedPostgres;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A source that is not set up, a target that refuses, and a log that is lost. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class CdcFaultsTest {
  private static final String ORDERS =
      "CREATE TABLE orders (id int PRIMARY KEY, state text); INSERT INTO orders VALUES (1, 'a'), (2, 'b'), (3, 'c')";

  @TempDir Path directory;

  @Test
  void whatARoleLacksIsReportedAsStatementsThatMendIt() throws Exception {
    try (SourceDatabaseFixture shop =
        new SourceDatabaseFixture(directory, ORDERS + "; CREATE TABLE other (id int)", "")) {
      String role = shop.project.name + "_reader";
      shop.sql("CREATE ROLE " + role + " LOGIN PASSWORD 'se:cret@1'");
      shop.project.environment.put("PASSWORD", "se:cret@1");
      String address = shop.url.replaceFirst("//.*@", "//" + role + "@");
      shop.define(address, "    password: ${PASSWORD}\n    tables: [public.order]");
      assertThat(shop.project.sluice("check").expect(2).err()).contains("public.order", "'tables'");
      shop.define(address, "    password: ${PASSWORD}\n    tables: [orders]\n    prefix: shop_");
      shop.project.serving();

      for (String statement :
          List.of("ALTER ROLE " + role + " REPLICATION;", "CREATE PUBLICATION")) {
        String report = shop.project.sluice("run").expect(2).err();
        assertThat(report).contains(statement).doesNotContain("cret@1");
        report.lines().filter(line -> line.startsWith("  ")).forEach(shop::sql);
      }
      shop.run();
      shop.sql("DELETE FROM orders WHERE id = 1");
      shop.run();

      assertThat(shop.project.rows("SELECT id FROM shop_orders ORDER BY 1"))
          .containsExactly("2", "3");
      assertThat(shop.project.sluice("status").expect(0).out()).doesNotContain("other", "cret@1");
    }
  }

  @Test
  @Tag("extended")
  void aServerThatLogsTooLittleIsToldTheSetting() throws Exception {
    try (EmbeddedPostgres server = EmbeddedPostgres.join(directory.resolve("source"));
        Session session = new Database(server.url(), "public", ZoneOffset.UTC).connect()) {
      session.execute("ALTER SYSTEM SET wal_level = replica");
    }
    try (EmbeddedPostgres server = EmbeddedPostgres.join(directory.resolve("source"));
        TestProject project =
            new TestProject(directory, "sources: {shop: {cdc: '" + server.url() + "'}}")) {
      assertThat(project.sluice("check").expect(2).err())
          .contains("ALTER SYSTEM SET wal_level = logical;");
    }
  }

  @Test
  void theSlotStaysBehindWhatTheTargetRefusesAndANewSlotBringsASnapshot() throws Exception {
    try (SourceDatabaseFixture shop = new SourceDatabaseFixture(directory, ORDERS, "")) {
      shop.project.serving();
      shop.run();
      shop.project
          .sluice("sql", "ALTER TABLE orders ADD CONSTRAINT small CHECK (id < 10)")
          .expect(0);
      long before = shop.source.count("SELECT pg_current_wal_insert_lsn() - '0/0'");
      shop.sql("UPDATE orders SET id = 10 WHERE id = 1");

      assertThat(shop.project.sluice("run").expect(1).err()).contains("small");
      assertThat(shop.slot("confirmed_flush_lsn")).isLessThanOrEqualTo(before);
      assertThat(shop.project.rows("SELECT id FROM orders ORDER BY 1"))
          .containsExactly("1", "2", "3");

      shop.project.sluice("sql", "ALTER TABLE orders DROP CONSTRAINT small").expect(0);
      await().atMost(Duration.ofMinutes(1)).until(() -> shop.project.sluice("run").exitCode() == 0);
      shop.assertMirrored("orders");
      assertThat(shop.slot("confirmed_flush_lsn")).isGreaterThan(before);

      shop.sql("DELETE FROM orders WHERE id = 2");
      String slot =
          shop.source
              .first(
                  "SELECT slot_name FROM pg_replication_slots WHERE database = current_database()",
                  row -> row.getString(1))
              .orElseThrow();
      shop.sql(
          "SELECT pg_drop_replication_slot('" + slot + "')",
          "SELECT pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
      assertThat(shop.run().err()).contains("its log is lost");
      assertThat(shop.project.rows("SELECT id, _valid_to IS NULL FROM orders_history ORDER BY 1"))
          .containsExactly("1,f", "2,f", "3,t", "10,t");

      shop.project.sluice("drop", "orders", "--yes").expect(0);
      shop.run();
      shop.assertMirrored("orders");
    }
  }
}
