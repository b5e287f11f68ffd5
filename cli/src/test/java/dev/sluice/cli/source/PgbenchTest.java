package dev.sluice.cli.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.catalog.Session;
import dev.sluice.ingest.publish.Pause;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Under pgbench's default script, no reader of the target ever sees part of a transaction. */
@Timeout(value = 8, unit = TimeUnit.MINUTES)
class PgbenchTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String[] TABLES = {
    "pgbench_accounts", "pgbench_tellers", "pgbench_branches", "pgbench_history"
  };
  private static final String SCHEMA =
      """
      CREATE TABLE pgbench_branches (bid int PRIMARY KEY, bbalance int, filler char(88));
      CREATE TABLE pgbench_tellers (tid int PRIMARY KEY, bid int, tbalance int, filler char(84));
      CREATE TABLE pgbench_accounts (aid int PRIMARY KEY, bid int, abalance int, filler char(84));
      CREATE TABLE pgbench_history (tid int, bid int, aid int, delta int, mtime timestamp, filler char(22));
      INSERT INTO pgbench_branches VALUES (1, 0);
      INSERT INTO pgbench_tellers SELECT generate_series(1, 10), 1, 0;
      INSERT INTO pgbench_accounts SELECT generate_series(1, 1000), 1, 0, ''""";
  private static final String SCRIPT =
      """
      BEGIN;
      UPDATE pgbench_accounts SET abalance = abalance + %3$d WHERE aid = %1$d;
      SELECT abalance FROM pgbench_accounts WHERE aid = %1$d;
      UPDATE pgbench_tellers SET tbalance = tbalance + %3$d WHERE tid = %2$d;
      UPDATE pgbench_branches SET bbalance = bbalance + %3$d WHERE bid = 1;
      INSERT INTO pgbench_history (tid, bid, aid, delta, mtime) VALUES (%2$d, 1, %1$d, %3$d, CURRENT_TIMESTAMP);
      END""";
  private static final String SUMS =
      """
      SELECT concat_ws(' ', (SELECT sum(abalance) FROM pgbench_accounts), (SELECT sum(tbalance) FROM pgbench_tellers),
        (SELECT sum(bbalance) FROM pgbench_branches), (SELECT sum(delta) FROM pgbench_history))""";

  @TempDir Path directory;
  private final AtomicBoolean done = new AtomicBoolean();
  private final Set<String> seen = ConcurrentHashMap.newKeySet();

  @Test
  void theBalancesAgreeInEveryReadThoughTheConnectionIsCut() throws Exception {
    try (SourceDatabaseFixture shop = new SourceDatabaseFixture(directory, SCHEMA, "")) {
      CompletableFuture<Void> load =
          CompletableFuture.allOf(
              repeat(shop::connect, script(1)), repeat(shop::connect, script(2)));
      shop.follow();
      shop.run();
      CompletableFuture<Void> reads = watch(shop);
      awaitProgress();
      shop.sql(
          "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE database = current_database()");
      awaitProgress();
      done.set(true);
      CompletableFuture.allOf(load, reads).get();

      assertAgreement(shop);
    } finally {
      done.set(true);
    }
  }

  @Test
  @Tag("extended")
  void theBalancesAgreeInEveryReadThoughSluiceIsKilled() throws Exception {
    try (SourceDatabaseFixture shop = new SourceDatabaseFixture(directory, "SELECT", "")) {
      assertThat(pgbench(shop, "--initialize").waitFor()).isZero();

      Process load = pgbench(shop, "--client=4", "--rate=200", "--time=400");
      try {
        Process sluice = shop.project.spawn("serve", "--listen", "127.0.0.1:0");
        await().atMost(PATIENCE).until(() -> shop.project.sluice("sql", SUMS).exitCode() == 0);
        CompletableFuture<Void> reads = watch(shop);
        for (int kills = 0; kills < 3; kills++) {
          awaitProgress();
          sluice.destroyForcibly().waitFor();
          sluice = shop.project.spawn("serve", "--listen", "127.0.0.1:0");
        }
        awaitProgress();
        assertThat(load.isAlive()).isTrue();
        load.destroy();
        load.waitFor();
        shop.run();
        done.set(true);
        reads.get();

        assertAgreement(shop);
      } finally {
        done.set(true);
        load.destroyForcibly();
      }
    }
  }

  private void assertAgreement(SourceDatabaseFixture shop) {
    shop.run();
    assertThat(seen)
        .allSatisfy(sums -> assertThat(Set.copyOf(List.of(sums.split(" ", -1)))).hasSize(1));
    shop.assertMirrored(TABLES);
    shop.project.sluice("verify").expect(0);
  }

  private CompletableFuture<Void> watch(SourceDatabaseFixture shop) {
    return repeat(
        shop.project.database()::connect,
        target -> seen.add(target.first(SUMS, row -> row.getString(1)).orElseThrow()));
  }

  /**
   * Waits until the reader has seen more states of the target than spans can have been under way.
   */
  private void awaitProgress() {
    int before = seen.size();
    await().atMost(PATIENCE).until(() -> seen.size() > before + 5);
  }

  private CompletableFuture<Void> repeat(Supplier<Session> connect, Consumer<Session> work) {
    return CompletableFuture.runAsync(
        () -> {
          try (Session session = connect.get()) {
            while (!done.get()) {
              work.accept(session);
              Pause.millis(10);
            }
          }
        },
        task -> new Thread(task).start());
  }

  private static Consumer<Session> script(int seed) {
    Random random = new Random(seed);
    return source ->
        source.execute(
            SCRIPT.formatted(
                random.nextInt(1, 1001), random.nextInt(1, 11), random.nextInt(-5000, 5001)));
  }

  private Process pgbench(SourceDatabaseFixture shop, String... options) throws IOException {
    List<String> line = new ArrayList<>(List.of("pgbench"));
    line.addAll(List.of(options));
    line.add(shop.url);
    return new ProcessBuilder(line)
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("pgbench.log").toFile())
        .start();
  }
}
