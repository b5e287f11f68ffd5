package dev.sluice.cli.source;

import static dev.sluice.cli.source.SourceDatabaseFixture.LARGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.catalog.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a source's users do while Sluice follows it. Each test has tables of its own. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class CdcChangesTest {
  private static final String TABLES =
      """
      CREATE TABLE documents (id int PRIMARY KEY, title text DEFAULT 'untitled', body text, pages int[], scan bytea);
      ALTER TABLE documents ALTER body SET STORAGE EXTERNAL, ALTER pages SET STORAGE EXTERNAL, ALTER scan SET STORAGE EXTERNAL;
      CREATE TABLE interleaved (id int PRIMARY KEY, said text);
      CREATE TABLE emptied (id int PRIMARY KEY, said text);
      INSERT INTO emptied VALUES (1, 'same'), (2, 'gone');
      CREATE TABLE repeats (said text); ALTER TABLE repeats REPLICA IDENTITY FULL;
      CREATE TABLE readings (n int, kind int, place point); ALTER TABLE readings REPLICA IDENTITY FULL;
      CREATE TABLE nameless (said text);
      INSERT INTO nameless VALUES ('a'), ('b');
      CREATE TABLE deferred (id int PRIMARY KEY DEFERRABLE);
      INSERT INTO deferred VALUES (1), (2);
      CREATE TABLE computed (a int, b int GENERATED ALWAYS AS (a + 1) STORED, c int GENERATED ALWAYS AS (a + 2) VIRTUAL);
      ALTER TABLE computed REPLICA IDENTITY FULL;
      INSERT INTO computed VALUES (1);
      CREATE TABLE indexed (id int PRIMARY KEY, code text NOT NULL UNIQUE, twice int GENERATED ALWAYS AS (id * 2) STORED);
      ALTER TABLE indexed REPLICA IDENTITY USING INDEX indexed_code_key;
      CREATE TABLE "Odd ""name"".x" ("Key ?" int PRIMARY KEY, "it's" text);
      CREATE TABLE parted (id int PRIMARY KEY, said text) PARTITION BY RANGE (id);
      CREATE TABLE parted_low PARTITION OF parted FOR VALUES FROM (0) TO (10);
      CREATE TABLE parted_high PARTITION OF parted FOR VALUES FROM (10) TO (20);
      CREATE TABLE growing (id int PRIMARY KEY, amount int, old text);
      INSERT INTO growing VALUES (1, 1, 'kept');
      CREATE TABLE people (id int PRIMARY KEY, age int, password text);
      CREATE UNLOGGED TABLE scratch (id int)""";

  @TempDir static Path directory;
  private static SourceDatabaseFixture shop;

  @BeforeAll
  static void follow() {
    shop =
        new SourceDatabaseFixture(
            directory,
            TABLES,
            "datasets: {people: {exclude: [password], columns: {age: {min: 0}}}}");
    shop.follow();
    shop.run();
  }

  @AfterAll
  static void stop() throws Exception {
    shop.close();
  }

  @Test
  void largeValuesThatTheLogLeavesOutAreKeptAlsoUnderANewKey() {
    shop.sql(
        "INSERT INTO documents SELECT id, NULL, id || "
            + LARGE
            + ", ARRAY(SELECT generate_series(id, 3000)), convert_to("
            + LARGE
            + ", 'UTF8') FROM generate_series(1, 3) id");
    shop.run();

    shop.sql(
        "UPDATE documents SET title = 'touched' WHERE id = 1",
        "UPDATE documents SET id = 12 WHERE id = 2",
        "UPDATE documents SET body = 'new' || body WHERE id = 3; UPDATE documents SET id = 13 WHERE id = 3; UPDATE documents SET id = 23 WHERE id = 13",
        "UPDATE documents SET body = 'later' WHERE id = 12");
    shop.run();

    shop.assertMirrored("documents");
    assertThat(
            shop.project.rows(
                "SELECT id, left(body, 3), _valid_to IS NULL FROM documents_history WHERE id > 1 ORDER BY id, _valid_from"))
        .containsExactly("2,2c4,f", "3,3c4,f", "12,2c4,f", "12,lat,t", "23,new,t");
  }

  @Test
  void transactionsCountInTheOrderAndAtTheTimeOfTheirCommits() {
    String between;
    try (Session slow = shop.connect()) {
      slow.execute("BEGIN; INSERT INTO interleaved VALUES (1, 'begun first')");
      shop.sql("INSERT INTO interleaved VALUES (2, 'committed first')");
      shop.run();
      between = slow.first("SELECT clock_timestamp()", row -> row.getString(1)).orElseThrow();
      slow.execute("UPDATE interleaved SET said = 'overwritten' WHERE id = 2; COMMIT");
    }
    shop.sql("BEGIN; DELETE FROM interleaved; ROLLBACK");
    shop.run();

    shop.assertMirrored("interleaved");
    assertThat(shop.project.rows("SELECT id, said FROM interleaved_as_of('" + between + "')"))
        .containsExactly("2,committed first");
    assertThat(shop.project.value("SELECT count(DISTINCT _valid_from) FROM interleaved"))
        .isEqualTo("1");
  }

  @Test
  void truncateDeletesOnlyTheRowsBeforeIt() {
    shop.sql(
        "INSERT INTO emptied VALUES (3, 'brief'); INSERT INTO repeats VALUES ('brief');"
            + "TRUNCATE emptied, repeats; INSERT INTO emptied VALUES (1, 'same'), (4, 'after'); INSERT INTO repeats VALUES ('after')");
    shop.run();

    shop.assertMirrored("emptied", "repeats");
    assertThat(shop.project.rows("SELECT id, _valid_to IS NULL FROM emptied_history ORDER BY 1"))
        .containsExactly("1,t", "2,f", "4,t");
  }

  @Test
  void aTableWithoutAKeyLosesOneOfItsEqualRows() {
    shop.sql(
        "INSERT INTO repeats VALUES ('x'), ('x'), ('x'), (NULL), (NULL)",
        "DELETE FROM repeats WHERE ctid IN (SELECT min(ctid) FROM repeats GROUP BY said HAVING count(*) > 1)",
        "UPDATE repeats SET said = 'y' WHERE ctid = (SELECT min(ctid) FROM repeats WHERE said = 'x')");
    shop.run();

    shop.assertMirrored("repeats");
  }

  @Test
  void aDeleteFromALargeTableWithoutAKeyDoesNotReadItAll() {
    shop.sql("INSERT INTO readings SELECT n, n % 7, point(n, n) FROM generate_series(1, 30000) n", "DELETE FROM readings WHERE n % 3 = 0");
    shop.run();
    shop.sql("DELETE FROM readings WHERE n = 1");
    shop.run();
    shop.assertMirrored("readings");
    String index = "SELECT idx_scan > 0 FROM pg_stat_user_indexes WHERE relid = 'readings'::regclass";
    await().atMost(Duration.ofMinutes(1)).until(() -> shop.project.value(index).equals("t"));
  }

  @Test
  void tablesWhoseRowsTheLogCannotNameStayWritableAndAreReadAnew() {
    shop.sql(
        "INSERT INTO nameless VALUES ('c')",
        "UPDATE nameless SET said = 'z' WHERE said = 'a'",
        "DELETE FROM nameless WHERE said = 'b'",
        "UPDATE deferred SET id = id + 1",
        "UPDATE computed SET a = 5",
        "SELECT pg_stat_force_next_flush()");
    shop.run();

    shop.assertMirrored("nameless", "deferred");
    assertThat(shop.project.value("SELECT a, b FROM computed")).isEqualTo("5,6");
    assertThat(shop.notes())
        .contains(
            "ALTER TABLE public.nameless REPLICA IDENTITY FULL;",
            "the generated column c is not in the log");
  }

  @Test
  void rowsAreNamedByTheReplicaIdentityWhateverTheTableIsCalled() {
    shop.sql(
        "INSERT INTO indexed VALUES (1, 'a'), (2, 'b'), (3, 'c')",
        "UPDATE indexed SET code = 'z' WHERE id = 1",
        "UPDATE indexed SET id = 20 WHERE id = 2",
        "DELETE FROM indexed WHERE id = 3",
        "INSERT INTO \"Odd \"\"name\"\".x\" VALUES (1, 'a'); UPDATE \"Odd \"\"name\"\".x\" SET \"Key ?\" = 2");
    shop.run();

    shop.assertMirrored("indexed");
    assertThat(shop.project.value("SELECT \"Key ?\", \"it's\" FROM odd_name_x")).isEqualTo("2,a");
  }

  @Test
  void partitionsAreOneTableAndOneThatIsDroppedTakesItsRows() {
    shop.sql(
        "INSERT INTO parted VALUES (1, 'moves'), (2, 'goes'), (11, 'stays')",
        "UPDATE parted SET id = 12 WHERE id = 1",
        "DROP TABLE parted_low");
    shop.run();

    shop.assertMirrored("parted");
    assertThat(
            shop.project.rows(
                "SELECT id FROM parted_history WHERE _valid_to IS NOT NULL ORDER BY 1"))
        .containsExactly("1", "2");
  }

  @Test
  void columnsAreAddedWidenedAndDropped() {
    shop.sql("ALTER TABLE growing ADD note text", "INSERT INTO growing VALUES (2, 2, 'x', 'new')");
    shop.run();
    shop.assertMirrored("growing");
    assertThat(shop.notes()).doesNotContain("snapshot of public.growing");

    shop.sql(
        "ALTER TABLE growing ALTER amount TYPE bigint, DROP old; INSERT INTO growing VALUES (3, 5000000000)");
    shop.run();
    shop.assertMirrored("growing");
    assertThat(shop.project.value("SELECT count(*), min(old) FROM growing_history"))
        .isEqualTo("3,kept");

    shop.sql("ALTER TABLE growing ADD region text DEFAULT 'north'");
    shop.run();
    shop.assertMirrored("growing");
  }

  @Test
  void aTableThatIsAddedWhileItIsWrittenGetsEachRowOnce() throws Exception {
    shop.sql("CREATE TABLE late AS SELECT generate_series(-100, 0) AS n");
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              try (Session session = shop.connect()) {
                for (int n = 1; !done.get(); n++) {
                  session.execute("INSERT INTO late SELECT " + n + " FROM pg_sleep(0.002)");
                }
              }
            });
    try {
      shop.run();
    } finally {
      done.set(true);
    }
    writer.get();
    shop.run();

    shop.assertMirrored("late");
  }

  @Test
  void aRowThatBreaksARuleIsRejectedWithoutItsExcludedField() {
    shop.sql("INSERT INTO people VALUES (1, 30, 'hunter2'), (2, -1, 'hunter2')");
    shop.run();

    assertThat(shop.project.value("SELECT to_jsonb(people) ? 'password', id FROM people"))
        .isEqualTo("f,1");
    assertThat(shop.project.sluice("rejects", "people").expect(0).out())
        .contains("-1", "'min'", "public.people")
        .doesNotContain("hunter2");
  }

  @Test
  void theSlotMovesOnWhileTheTablesAreIdle() {
    shop.sql("CREATE VIEW unrelated AS SELECT 1");
    long written = shop.source.count("SELECT pg_current_wal_lsn() - '0/0'");

    await().atMost(Duration.ofMinutes(1)).until(() -> shop.slot("confirmed_flush_lsn") > written);
  }
}
