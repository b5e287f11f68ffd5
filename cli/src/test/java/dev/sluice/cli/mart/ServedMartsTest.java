package dev.sluice.cli.mart;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.cli.TestProject;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Marts under a running builder, fed through Kafka. */
class ServedMartsTest {
  private static final String PROJECT =
      """
      datasets:
        orders: {mode: mutation, mutation_key: id, instruction: op, columns: {id: integer, customer: integer, amount: integer}}
        customers: {mode: mutation, mutation_key: id, instruction: op, columns: {id: integer, region: integer, rank: integer}}
      """;

  @TempDir Path directory;

  @Test
  void twoLanesChangeTheTwoSidesOfAJoinAtOnce() throws Exception {
    changeBothSides(Duration.ofSeconds(3));
  }

  @Tag("extended")
  @Test
  void soTheyDoForAMinute() throws Exception {
    changeBothSides(Duration.ofMinutes(1));
  }

  @Test
  void aStaleMartIsShownAndHealsAndOneOnTheClockMovesOn() throws Exception {
    try (TestProject project = new TestProject(directory, PROJECT)) {
      project.write("marts/shares.sql", "SELECT id, 100 / amount AS share FROM orders");
      project.write("marts/clock.sql", "SELECT now()");
      assertThat(project.sluice("explain", "shares").expect(0).out()).startsWith("delta\n");
      assertThat(project.sluice("explain", "share").expect(2).err()).contains("clock, shares");
      project.serving();
      String started = project.value("TABLE clock");

      project.deliver("orders", "a.csv", "op,id,amount\ninsert,1,0\n").expect(0);
      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> !project.value("TABLE clock").equals(started));
      assertThat(project.sluice("status").expect(0).out())
          .containsPattern("shares: delta, stale for \\d+ s, since .*: division by zero");
      project.sluice("run").expect(1);

      project.deliver("orders", "b.csv", "op,id,amount\nmutate,1,4\n").expect(0);
      project.sluice("run").expect(0);
      assertThat(project.rows("TABLE shares")).containsExactly("1,25");
    }
  }

  private void changeBothSides(Duration duration) throws Exception {
    ExecutorService lanes = Executors.newFixedThreadPool(2);
    try (TestProject project = new TestProject(directory, PROJECT)) {
      project.write(
          "marts/regions.sql",
          "SELECT c.region, count(o.id) AS orders, sum(o.amount), max(o.amount) FROM customers c LEFT JOIN orders o ON o.customer = c.id GROUP BY 1");
      project.write(
          "marts/pairs.sql",
          "SELECT o.id, c.rank FROM orders o JOIN customers c ON c.id = o.customer");
      project.serving();
      String wholeRuns = "SELECT tried_at FROM " + project.name + "_meta.marts ORDER BY mart";
      List<String> built = project.rows(wholeRuns);
      Instant end = Instant.now().plus(duration);

      Future<?> orders = lanes.submit(() -> change(project, "orders", "customer,amount", end));
      Future<?> customers = lanes.submit(() -> change(project, "customers", "region,rank", end));
      orders.get();
      customers.get();

      project.sluice("verify").expect(0);
      assertThat(project.rows("TABLE pairs")).isNotEmpty();
      assertThat(project.rows(wholeRuns))
          .as("no recomputation has hidden a fault")
          .isEqualTo(built);
    } finally {
      lanes.shutdownNow();
    }
  }

  private static void change(TestProject project, String dataset, String columns, Instant end) {
    Random random = new Random(dataset.hashCode());
    for (int round = 0; round < 3 || Instant.now().isBefore(end); round++) {
      String rows =
          Stream.generate(
                  () ->
                      "%s,%d,%d,%d\n"
                          .formatted(
                              random.nextInt(5) == 0 ? "delete" : "mutate",
                              random.nextInt(12),
                              random.nextInt(12),
                              random.nextInt(100)))
              .limit(10)
              .collect(joining());
      project
          .deliver(dataset, dataset + round + ".csv", "op,id," + columns + "\n" + rows)
          .expect(0);
    }
  }
}
