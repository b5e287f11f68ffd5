package dev.sluice.cli.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.builder.period.Turnover;
import dev.sluice.catalog.Session;
import dev.sluice.cli.TestProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotsTest {
  private static final String USERS =
      """
      time_zone: Pacific/Auckland
      datasets:
        users: {mode: replace, mutation_key: id, columns: {id: integer, %s}, %s}
      """;

  @TempDir Path directory;

  @Test
  void followLateDeliveriesReplacementsAndUndo() throws Exception {
    String yaml =
        """
        time_zone: Pacific/Auckland
        datasets:
          keyed: {mode: replace, mutation_key: id, snapshots: {every: month},
                  columns: {id: integer, day: text, note: {type: text, track: false}}}
          keyless: {mode: replace, snapshots: {every: quarter}, columns: {id: integer, day: text, note: text}}
          dated: {mode: mutation, mutation_key: id, time: day, snapshots: {every: week},
                  columns: {id: integer, day: date, note: text}}
        """;
    Map<String, String> steps =
        Map.of("keyed", "1 month", "keyless", "3 months", "dated", "1 week");
    try (TestProject project = new TestProject(directory, yaml)) {
      for (String dataset : steps.keySet()) {
        project.write(
            "marts/" + dataset + "_counts.sql",
            "SELECT snapshot_date, note, count(*), sum(id) FROM "
                + dataset
                + "_snapshot GROUP BY 1, 2");
      }
      project.serving();
      Random random = new Random(1);
      for (String dataset : List.of("keyed", "keyless", "dated")) {
        for (String step :
            List.of("2025-06-15", "2026-02-01", "2025-01-31", "2026-02-01", "undo 2025-01-31")) {
          if (step.startsWith("undo")) {
            project.sluice("undo", dataset, step.substring(5)).expect(0);
          } else {
            project
                .deliver(
                    dataset, "rows.csv", rows(random, dataset, step), "--period", step, "--replace")
                .expect(0);
          }
          assertThat(differences(project, dataset, steps.get(dataset)))
              .as(dataset + " after " + step)
              .isEmpty();
        }
      }
      assertThat(project.value("SELECT min(snapshot_date) FROM keyed_snapshot"))
          .isEqualTo("2025-06-01");
      project.sluice("verify").expect(0);
    }
  }

  @Test
  void areBackfilledAndFollowTheirSettingsAndColumns() throws Exception {
    try (TestProject project =
        new TestProject(directory, USERS.formatted("n: integer", "")).serving()) {
      project.deliver("users", "a.csv", "id,n\n1,10\n2,20\n", "--period", "initial").expect(0);
      project.deliver("users", "b.csv", "id,n\n1,11\n2,20\n", "--period", "2025-03").expect(0);
      project.deliver("users", "c.csv", "id,n\n1,99\n2,20\n", "--period", "2090").expect(0);

      project.define(USERS.formatted("n: integer", "snapshots: {every: month}"));
      project.write(
          "marts/totals.sql", "SELECT snapshot_date, count(*) FROM users_snapshot GROUP BY 1");
      project.write("marts/top.sql", "SELECT max(count) FROM totals");
      assertThat(project.sluice("check").expect(0).out())
          .contains("users_snapshot: built, every month");
      project.sluice("run").expect(0);
      assertThat(
              project.value(
                  "SELECT min(snapshot_date), max(snapshot_date) = date_trunc('month', now()), max(n) FROM users_snapshot"))
          .isEqualTo("2025-03-01,t,20");
      project
          .sluice(
              "sql",
              "CREATE VIEW mine AS SELECT s.n FROM users_snapshot s JOIN users u USING (id, n)")
          .expect(0);
      project.sluice("sql", "GRANT SELECT ON mine, users_snapshot TO PUBLIC").expect(0);

      project.define(
          USERS.formatted(
              "m: {type: bigint, was: n}, city: text", "snapshots: {every: year, keep: 1 year}"));
      assertThat(project.sluice("check").expect(0).out())
          .contains(
              "users_snapshot: rows are removed after 1 year, and with them from the marts top, totals");
      project
          .deliver("users", "d.csv", "id,m,city\n1,5000000000,Oslo\n2,20,\n", "--period", "2025-04")
          .expect(0);
      assertThat(project.value("SELECT count(*), max(m), max(city) FROM users_snapshot"))
          .isEqualTo("4,5000000000,Oslo");
      assertThat(
              project.value(
                  "SELECT pg_typeof(max(n)), has_table_privilege('public', 'mine', 'SELECT'), has_table_privilege('public', 'users_snapshot', 'SELECT') FROM mine"))
          .isEqualTo("bigint,t,t");

      project.sluice("sql", "DELETE FROM users_snapshot WHERE id = 1").expect(0);
      assertThat(project.sluice("verify").expect(1).out())
          .contains("the snapshot table differs from history: 2");
      project.sluice("recover", "users").expect(0);
      project.sluice("verify").expect(0);

      String first = project.value("SELECT extract(year FROM min(snapshot_date)) + 80 FROM totals");
      try (Session session = project.database().connect()) {
        new Turnover(session)
            .advance(Instant.parse((Integer.parseInt(first) + 1) + "-06-01T00:00:00Z"));
      }
      assertThat(
              project.value("SELECT extract(year FROM min(snapshot_date)), count(*) FROM totals"))
          .isEqualTo(first + ",2");
      assertThat(project.value("SELECT max(m) FROM users_snapshot")).isEqualTo("99");
      assertThat(
              project.value(
                  "SELECT count(*) FROM pg_partition_tree('users_snapshot') WHERE isleaf"))
          .isEqualTo("2");

      Files.delete(directory.resolve("marts/top.sql"));
      Files.delete(directory.resolve("marts/totals.sql"));
      project.sluice("run").expect(0);
      assertThat(project.sluice("drop", "users", "--yes").expect(2).err()).contains("mine");
      project.sluice("sql", "DROP VIEW mine").expect(0);
      project.sluice("drop", "users", "--yes").expect(0);
      assertThat(project.value("SELECT to_regclass('users_snapshot') IS NULL")).isEqualTo("t");
    }
  }

  @Test
  void refuseTooManyPeriodsAndLeaveAForeignTableAlone() throws Exception {
    try (TestProject project =
        new TestProject(directory, USERS.formatted("n: integer", "")).serving()) {
      project.deliver("users", "a.csv", "id,n\n1,10\n", "--period", "1950").expect(0);
      project.define(USERS.formatted("n: integer", "snapshots: {every: day}"));
      assertThat(project.sluice("check").expect(2).err()).contains("from 1950-01-01 on", "'keep'");

      project.sluice("sql", "CREATE TABLE users_snapshot AS SELECT 7 AS n").expect(0);
      project.define(USERS.formatted("n: bigint", "snapshots: {every: day, keep: 2 days}"));
      assertThat(project.sluice("run").expect(2).err())
          .contains("users_snapshot", "Sluice did not make it");
      project.sluice("drop", "users", "--yes").expect(0);
      assertThat(project.value("SELECT n, pg_typeof(n) FROM users_snapshot"))
          .isEqualTo("7,integer");
    }
  }

  private static String rows(Random random, String dataset, String period) {
    StringBuilder csv = new StringBuilder("id,day,note\n");
    for (int id = 0; id < 30; id++) {
      String day =
          dataset.equals("dated")
              ? LocalDate.parse(period).plusDays(random.nextInt(200)).toString()
              : "d" + random.nextInt(2);
      String line = id + "," + day + ",n" + random.nextInt(2) + "\n";
      csv.append(
          line.repeat(random.nextInt(4) == 0 ? 0 : dataset.equals("keyless") ? 1 + id % 2 : 1));
    }
    return csv.toString();
  }

  /** Compares with the rows as of the last microsecond of each period. */
  private static List<String> differences(TestProject project, String dataset, String step) {
    return project.rows(
        """
        WITH expected AS (
          SELECT start::date, v.* FROM generate_series('2024-01-01'::timestamp, localtimestamp, '%2$s') start,
               %1$s_as_of(start + '%2$s' - interval '1 microsecond') v)
        (TABLE expected EXCEPT ALL TABLE %1$s_snapshot) UNION ALL (TABLE %1$s_snapshot EXCEPT ALL TABLE expected)"""
            .formatted(dataset, step));
  }
}
