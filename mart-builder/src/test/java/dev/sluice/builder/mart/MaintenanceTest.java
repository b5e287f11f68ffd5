package dev.sluice.builder.mart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.builder.table.Tables;
import dev.sluice.builder.verify.ProjectCheck;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.schemas.project.Mode;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What incremental maintenance does in the corners that random batches seldom reach. */
class MaintenanceTest extends MartFixture {
  @BeforeEach
  void load() {
    dataset(
        "f",
        Mode.MUTATION,
        List.of("id"),
        "id:integer",
        "k:text",
        "v:integer",
        "x:double precision");
    dataset("d", Mode.MUTATION, List.of("id"), "id:integer", "k:text", "w:integer");
    declare();
    insert("f", "(1, 'a', 10, 1), (2, 'a', 20, 2), (3, 'b', 30, 3)");
    insert("d", "(1, 'a', 1), (2, 'b', 2)");
  }

  @Test
  void aSmallChangeReadsNoLargeTableAndMakesNone() {
    sql("INSERT INTO f SELECT i, i % 2000, i, 0, now(), 'x' FROM generate_series(4, 20000) i");
    sql("INSERT INTO d SELECT i, i, i % 1000, now(), 'x' FROM generate_series(3, 4000) i");
    marts.putAll(
        Map.of(
            "summed", "SELECT w, sum(v) FROM f JOIN d USING (k) GROUP BY w",
            "listed", "SELECT d.id, f.v FROM d LEFT JOIN f USING (k)",
            "least", "SELECT k, min(v) FROM f GROUP BY k",
            "ranked", "SELECT id, rank() OVER (PARTITION BY k ORDER BY v) FROM f"));
    declare();
    String scanned =
        "SELECT relname, seq_tup_read FROM pg_stat_xact_user_tables WHERE schemaname IN ('SCHEMA_NAME', 'META') AND relname !~ '^(marts|datasets)$'";
    String temporary = "SELECT oid FROM pg_class WHERE relnamespace = pg_my_temp_schema()";
    IntConsumer change =
        id ->
            commit(
                commit ->
                    commit.delete("f", "id = " + id).update("d", "k = 'c', w = 0", "id = " + id));
    change.accept(10);
    List<String> tables = rows(temporary);

    session.atomically(
        () -> {
          List<String> before = rows(scanned);
          change.accept(11);
          assertThat(rows(scanned)).isEqualTo(before);
        });

    assertThat(rows(temporary)).isEqualTo(tables);
    assertMaintained();
  }

  @Test
  void recomputesAfterABulkLoadAndThenFollowsAgain() {
    marts.putAll(
        Map.of(
            "m",
            "SELECT k, count(*) AS n, max(v) FROM f GROUP BY k",
            "top",
            "SELECT sum(n) FROM m"));
    declare();
    commit(commit -> commit.insert("f", "SELECT i, 'c', i, 0 FROM generate_series(4, 3000) i"));
    assertThat(recomputed()).containsExactly("m");
    commit(commit -> commit.delete("f", "id = 3000"));
    assertMaintained();
  }

  @Test
  void aSumOfFloatsDoesNotDrift() {
    marts.put("m", "SELECT k, sum(x) FROM f GROUP BY k");
    declare();
    commit(commit -> commit.insert("f", "VALUES (4, 'a', 0, 1e17)"));
    commit(commit -> commit.delete("f", "id = 4"));
    assertThat(rows("TABLE m")).containsExactly("a,3", "b,3");
    assertMaintained();
  }

  @Test
  void verifyAllowsForTheOrderOfRowsAndForNothingElse() {
    marts.put("m", "SELECT k, sum(x), string_agg(v::text, '') AS vs FROM f GROUP BY k");
    declare();
    sql("UPDATE m SET sum = sum + 1e-15, vs = '2010' WHERE k = 'a'");
    assertThat(new MartAudit(session).run().get(0).differences()).isEmpty();
    sql("UPDATE m SET sum = sum + 1e-6 WHERE k = 'a'");
    assertThat(new MartAudit(session).run().get(0).differences()).isNotEmpty();
  }

  @Test
  void goesStaleOnlyIfItsOwnQueryFailsAndHealsWithItsState() {
    marts.put("m", "SELECT k, sum(100 / (v - w)) AS s FROM f JOIN d USING (k) GROUP BY k");
    marts.put("top", "SELECT count(*), sum(s) FROM m");
    declare();
    // The old v meets the new w in the changes, but in no state of the tables.
    commit(commit -> commit.update("f", "v = 31", "id = 3").update("d", "w = 30", "id = 2"));
    assertThat(rows("SELECT m, stale FROM m, META.marts WHERE k = 'b' AND mart = 'm'"))
        .containsExactly("(b,100),f");

    commit(commit -> commit.update("f", "v = 30", "id = 3"));
    commit(commit -> commit.delete("f", "id = 1"));
    assertThat(rows("SELECT stale FROM META.marts")).containsExactly("t", "t");
    assertThat(rows("TABLE m")).containsExactly("a,16", "b,100");

    commit(commit -> commit.delete("f", "id = 3"));
    commit(commit -> commit.insert("f", "VALUES (4, 'a', 2, 0)"));
    assertThat(rows("TABLE top")).containsExactly("1,105");
    assertMaintained();
  }

  @Test
  void mendsRowsAndWorkingsThatWereChangedByHand() {
    marts.put("m", "SELECT k, sum(v) FROM f GROUP BY k");
    declare();
    sql("UPDATE m SET sum = 0");
    commit(commit -> commit.delete("f", "id = 1"));
    assertThat(differences("m")).isEmpty();
    new Workings(session, "m").drop();
    commit(commit -> commit.delete("f", "id = 2"));
    commit(commit -> commit.update("f", "v = 1", "true"));
    assertMaintained();
  }

  @Test
  void itsIndexesTakeAnyTextYieldToTheUsersAndGoWithIt() {
    sql("CREATE INDEX mine ON d (k)");
    marts.put("m", "SELECT k, sum(v * w) FROM f JOIN d USING (k) GROUP BY k");
    declare();
    sql("CREATE UNIQUE INDEX ON m (md5(k))");
    String made =
        "SELECT tablename FROM pg_indexes WHERE schemaname = 'SCHEMA_NAME' AND indexname ^@ 'sluice_'";
    assertThat(rows(made)).containsExactly("f", "m");

    commit(
        commit ->
            commit
                .insert(
                    "f",
                    "SELECT 4, string_agg(md5(i::text), ''), 1, 0 FROM generate_series(1, 500) i")
                .update("f", "v = 0", "id = 1"));
    assertMaintained();

    marts.clear();
    declare();
    assertThat(rows(made)).isEmpty();
    assertThat(
            rows("SELECT tablename FROM pg_tables WHERE schemaname = 'META' AND tablename ^@ 'm_'"))
        .isEmpty();
    assertThat(rows("TABLE m")).containsExactly("a,20", "b,60");
  }

  @Test
  void isBuiltAnewWhenASourceWidensItsInput() {
    marts.put("m", "SELECT k, sum(w) FROM d GROUP BY k");
    declare();
    commit(commit -> commit.update("d", "w = 3", "id = 1"));
    dataset("d", Mode.MUTATION, List.of("id"), "id:integer", "k:text", "w:numeric");
    new Tables(session).declare(project());

    assertThat(new Marts(session).redeclare()).containsExactly("mart m: rebuilt");
    commit(commit -> commit.update("d", "w = 1.5", "id = 1"));
    assertThat(rows("TABLE m")).containsExactly("a,1.5", "b,2");
    assertMaintained();
  }

  @Test
  void aStreamLeavesOutASlowMartUntilItCanAffordIt() {
    marts.putAll(
        Map.of("slow", "SELECT v FROM f ORDER BY v LIMIT 1", "quick", "SELECT min(v) FROM f"));
    declare();
    String took = "UPDATE META.marts SET cost = '1 hour'";
    sql(took);
    commit(session, Marts.Pace.STREAM, commit -> commit.update("f", "v = 5", "id = 1"));
    new Marts(session).refreshOverdue();
    assertThat(rows("SELECT * FROM slow, quick")).containsExactly("10,5");
    sql(
        "UPDATE META.marts SET stale_since = stale_since - interval '1 hour', tried_at = tried_at - interval '4 hours'");
    assertThat(new MartStates(session).all())
        .filteredOn(MartStates.State::stale)
        .singleElement()
        .matches(
            state ->
                state.ageSeconds() >= 3600 && state.cause().orElseThrow().contains("too slow"));

    new Marts(session).refreshOverdue();
    assertThat(rows("SELECT v, stale FROM slow, META.marts WHERE mart = 'slow'"))
        .containsExactly("5,f");

    sql(took);
    commit(commit -> commit.update("f", "v = 4", "id = 1"));
    assertThat(rows("TABLE slow")).as("a delivery commits with all its marts").containsExactly("4");
  }

  @Test
  void followsTheClockOnceItHasRested() {
    marts.putAll(Map.of("m", "SELECT now() AS t", "top", "SELECT max(t) FROM m"));
    declare();
    sql("UPDATE META.marts SET cost = '1 minute'");
    List<String> then = rows("TABLE top");
    new Marts(session).refreshOverdue();
    assertThat(rows("TABLE top")).isEqualTo(then);
    sql("UPDATE META.marts SET tried_at = tried_at - interval '20 minutes'");
    new Marts(session).refreshOverdue();
    assertThat(rows("TABLE top")).isNotEqualTo(then).isEqualTo(rows("TABLE m"));
  }

  @Test
  void aLaneWaitsOnlyForTheMartsThatItShares() {
    dataset("e", Mode.APPEND, List.of(), "n:integer");
    marts.putAll(
        Map.of(
            "joined",
            "SELECT count(*) FROM f JOIN d USING (k)",
            "apart",
            "SELECT count(*) FROM e"));
    declare();
    try (Session other = database.connect()) {
      other.execute("SET lock_timeout = '100ms'");
      Runnable addPartner =
          () ->
              commit(
                  other, Marts.Pace.DELIVERY, commit -> commit.insert("d", "VALUES (3, 'c', 0)"));
      session.atomically(
          () -> {
            commit(commit -> commit.insert("f", "VALUES (4, 'c', 0, 0)"));
            commit(other, Marts.Pace.DELIVERY, commit -> commit.insert("e", "VALUES (1)"));
            assertThatThrownBy(addPartner::run).hasMessageContaining("lock timeout");
          });
      addPartner.run();
    }
    assertThat(rows("SELECT * FROM joined, apart")).containsExactly("4,1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT k, sum(v) FROM f GROUP BY k | delta | running totals",
        "SELECT k, count(DISTINCT v) FROM f_history GROUP BY k | regroup | count(DISTINCT v)",
        "SELECT * FROM (SELECT k, count(*) AS n FROM f GROUP BY k) c WHERE n > 1 | delta | subquery is kept",
        "SELECT v FROM f LIMIT 1 | replace | LIMIT",
        "SELECT current_setting(k) FROM f | replace | the function current_setting",
        "SELECT v FROM f WHERE _valid_from < now() | replace | the clock"
      })
  void explainsItsWayBeforeItIsBuiltAsAfterwards(String query, String way, String construct) {
    marts.put("m", query);
    String explanation = ProjectCheck.explain(session, project(), "m");
    assertThat(explanation).startsWith(way + "\n").contains(construct);
    declare();
    assertThat(ProjectCheck.explain(session, project(), "m")).isEqualTo(explanation);
  }

  private void assertMaintained() {
    assertThat(marts.keySet().stream().flatMap(mart -> differences(mart).stream())).isEmpty();
    assertThat(recomputed()).isEmpty();
  }
}
