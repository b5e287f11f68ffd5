package dev.sluice.builder.mart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.builder.table.ProjectFixture;
import dev.sluice.builder.table.Tables;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.schemas.error.ConfigurationException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MartsTest extends ProjectFixture {
  @BeforeEach
  void load() {
    keyed("id:integer", "v:integer");
    declare();
    insert("d", "(1, 10), (2, 20)");
  }

  @Test
  void buildsMartsOnMartsWhateverTheirNames() {
    marts.put("a", "SELECT sum(twice) AS total FROM b");
    marts.put(
        "b",
        "-- note; here\nSELECT v * 2 AS twice, ';' AS \"?%s\" FROM SCHEMA.c WHERE '{\"k\": 1}'::jsonb ? 'k'; /* end */ ;\n-- bye"
            .replace("SCHEMA", name));
    marts.put("c", "SELECT v FROM d_as_of('2030-01-01')");

    assertThat(declare()).containsExactly("mart c: built", "mart b: built", "mart a: built");
    assertThat(declare()).isEmpty();
    assertThat(rows("TABLE a")).containsExactly("60");

    write("UPDATE d SET v = 1");
    assertThat(rows("TABLE a")).containsExactly("4");
    assertThat(
            rows(
                "SELECT mart, inputs, analysis -> 'untracked', analysis -> 'clock' FROM META.marts"))
        .containsExactly("a,{b},false,false", "b,{c},false,false", "c,{d},false,false");
  }

  @Test
  void equalsItsQueryAfterRandomChangesAndWritesOnlyTheDifference() {
    String query =
        "SELECT nullif(v % 4, 0) AS n, to_json(v % 2) AS j, point(v % 3, 0) AS p, CASE v % 5 WHEN 0 THEN '' END AS t, round(1, v % 2) AS r FROM d";
    marts.put("m", query);
    declare();
    Random random = new Random(7);
    for (int round = 0; round < 40; round++) {
      List<String> expected = rows("SELECT md5(q::text) FROM m q");
      List<String> places = rows("SELECT ctid, xmin FROM m");
      write(
          "DELETE FROM d WHERE id %% 7 = %d; INSERT INTO d SELECT i, i * %d, now(), 'x' FROM generate_series(1, %d) i ON CONFLICT DO NOTHING"
              .formatted(random.nextInt(7), random.nextInt(9), random.nextInt(60)));

      assertThat(rows("SELECT md5(q::text) FROM m q"))
          .isEqualTo(rows("SELECT md5(q::text) FROM (" + query + ") q"));
      long common =
          rows("SELECT md5(q::text) FROM m q").stream()
              .filter(new ArrayList<>(expected)::remove)
              .count();
      assertThat(rows("SELECT ctid, xmin FROM m").stream().filter(places::contains).count())
          .isEqualTo(common);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "SELECT 1 AS a;~DELETE FROM d | line 2: a second statement",
        "SELECT E'\\'' AS a; DELETE FROM d; --' | line 1: a second statement",
        "WITH gone AS (DELETE FROM d RETURNING id) SELECT * FROM gone | line 1: views must not contain data-modifying",
        "-- note~DELETE FROM d | line 2: syntax error",
        "SELECT '😀😀😀😀😀😀' AS a,~nope~FROM d | line 2: column \"nope\" does not exist",
        "SELECT id, id FROM d | line 1: column \"id\" specified more than once",
        "SELECT 'open | line 1: unterminated quoted string",
        "-- nothing | line 1: the file holds no query"
      })
  void refusesAnInvalidQueryAndChangesNothing(String query, String message) {
    marts.put("a", "SELECT 1 AS one");
    marts.put("z", query.replace('~', '\n'));

    assertThatThrownBy(this::declare)
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining("marts/z.sql, " + message);
    assertThat(rows("SELECT count(*), to_regclass('a') FROM d")).containsExactly("2,");
  }

  @Test
  void namesACycleAmongNewOrExistingMarts() {
    marts.putAll(Map.of("a", "SELECT id FROM b", "b", "SELECT id FROM c", "c", "SELECT id FROM b"));
    assertThatThrownBy(this::declare).hasMessageEndingWith("cycle: b -> c -> b");

    marts.put("c", "SELECT id FROM d");
    declare();
    marts.put("c", "SELECT id FROM a");
    assertThatThrownBy(this::declare).hasMessageEndingWith("cycle: a -> b -> c -> a");

    marts.put("c", "SELECT wrong FROM d");
    assertThatThrownBy(this::declare).hasMessageContaining("marts/c.sql, line 1");
  }

  @Test
  void keepsItsTableAndUsersObjectsWhenColumnsChange() {
    marts.put("m", "SELECT id, v, 0 AS old FROM d");
    marts.put("a", "SELECT * FROM m");
    declare();
    sql(
        """
        CREATE VIEW mine AS SELECT id, v FROM m; ALTER TABLE m ADD PRIMARY KEY (id); CREATE INDEX by_old ON m (old);
        GRANT SELECT (v) ON m TO PUBLIC; COMMENT ON COLUMN m.v IS 'value'; COMMENT ON CONSTRAINT m_pkey ON m IS 'key'""");
    List<String> identity = rows("SELECT 'm'::regclass::oid");

    marts.put("m", "SELECT 'x' AS first, v / 4.0::real AS v, id FROM d");

    assertThat(declare())
        .containsExactly(
            "mart m: rebuilt", "mart m: index by_old dropped with its column", "mart a: rebuilt");
    assertThat(rows("TABLE a")).containsExactly("x,2.5,1", "x,5,2");
    assertThat(rows("TABLE mine")).containsExactly("1,2.5", "2,5");
    assertThat(rows("SELECT 'm'::regclass::oid")).isEqualTo(identity);
    assertThat(
            rows(
                "SELECT has_column_privilege('public', 'm', 'v', 'SELECT'), to_regclass('m_pkey')"))
        .containsExactly("t,m_pkey");

    write("UPDATE d SET v = 4");
    assertThat(rows("TABLE mine")).containsExactly("1,1", "2,1");
    marts.put("m", "SELECT id FROM d");
    assertThatThrownBy(this::declare).hasMessageContaining("view " + name + ".mine");
  }

  @Test
  void followsAWidenedInputAndNeverRoundsToItsOldColumns() {
    marts.put("m", "SELECT v FROM d WHERE id = 1");
    declare();
    keyed("id:integer", "v:numeric");
    new Tables(session).declare(project());

    write("UPDATE d SET v = 1.5");
    assertThat(rows("SELECT v, stale FROM m, META.marts")).containsExactly("10,t");

    declare();
    assertThat(rows("SELECT v, stale FROM m, META.marts")).containsExactly("1.5,f");
  }

  @Test
  void runsInTheZoneThatWasDeclared() {
    marts.put("m", "SELECT extract(hour FROM _valid_from) + v AS h FROM d WHERE id = 1");
    declare();
    zone = ZoneOffset.ofHours(2);
    assertThat(declare()).containsExactly("mart m: rebuilt");
    assertThat(rows("TABLE m")).containsExactly("12");

    session.atomically(
        () -> {
          write("UPDATE d SET v = 0");
          assertThat(rows("SELECT h, current_setting('TimeZone') FROM m")).containsExactly("2,UTC");
        });
  }

  @Test
  void keepsItsLastGoodRowsWhileStaleAndThenHeals() {
    marts.putAll(
        Map.of(
            "m",
            "SELECT 100 / v AS share FROM d",
            "top",
            "SELECT max(share) FROM m",
            "n",
            "SELECT sum(v) FROM d"));
    declare();

    write("UPDATE d SET v = 0 WHERE id = 1");
    assertThat(rows("SELECT * FROM top, n")).containsExactly("10,20");
    assertThat(new MartStates(session).all())
        .extracting(state -> state.cause().orElse("fresh"))
        .containsExactly(
            "division by zero", "fresh", "it reads the stale mart m: division by zero");

    write("UPDATE d SET v = 10 WHERE id = 1");
    assertThat(new MartStates(session).all())
        .noneMatch(state -> state.stale() || state.since().isPresent());
  }

  @Test
  void startsStaleIfTheDataFailsItSoThatADeliveryCanMendIt() {
    marts.put("m", "SELECT 1 / (v - 10) AS x FROM d");

    assertThat(declare()).containsExactly("mart m: built", "mart m is stale: division by zero");
  }

  @Test
  void refreshesWhatItCannotTrack() {
    sql("CREATE TABLE rates AS SELECT 1 AS rate; CREATE VIEW seen AS SELECT v FROM d");
    sql("CREATE FUNCTION rate() RETURNS int LANGUAGE sql STABLE AS 'SELECT rate FROM rates'");
    marts.putAll(
        Map.of(
            "by_table",
            "TABLE rates",
            "by_function",
            "SELECT rate()",
            "by_view",
            "SELECT sum(v), 'today' AS word FROM seen",
            "by_catalog",
            "SELECT count(*) FROM pg_class",
            "c1",
            "SELECT now()",
            "c2",
            "SELECT current_date",
            "c3",
            "SELECT date 'today'"));
    declare();
    assertThat(rows("SELECT mart FROM META.marts WHERE (analysis -> 'clock')::boolean"))
        .containsExactly("c1", "c2", "c3");
    assertThat(rows("SELECT mart FROM META.marts WHERE (analysis -> 'untracked')::boolean"))
        .containsExactly("by_catalog", "by_function", "by_table");
    List<String> then = rows("TABLE c1");

    sql("UPDATE rates SET rate = 2; UPDATE d SET v = 1");
    session.atomically(() -> new Marts(session).refresh(Set.of("other")));
    assertThat(rows("SELECT * FROM by_table, by_function, by_view"))
        .containsExactly("2,2,30,today");
    assertThat(rows("TABLE c1")).isEqualTo(then);

    new Marts(session).refreshUntracked();
    assertThat(rows("TABLE c1")).isNotEqualTo(then);
    write("SELECT");
    assertThat(rows("SELECT sum FROM by_view")).containsExactly("2");
  }

  @Test
  void stopsWithItsFileAndResumesWithIt() {
    marts.put("m", "SELECT sum(v) FROM d");
    declare();
    marts.clear();
    assertThat(declare()).containsExactly("mart m: no longer maintained; its table stays");
    write("UPDATE d SET v = 1");
    assertThat(rows("TABLE m")).containsExactly("30");

    marts.put("m", "SELECT sum(v) FROM d");
    declare();
    assertThat(rows("TABLE m")).containsExactly("2");
  }

  @Test
  void neverWritesToAForeignTable() {
    marts.put("m", "SELECT v FROM d");
    declare();
    sql("DROP TABLE m; CREATE TABLE m AS SELECT 42 AS v");

    write("UPDATE d SET v = 1");

    assertThatThrownBy(this::declare).hasMessageContaining("Sluice did not make it");
    assertThat(rows("SELECT v, stale FROM m, META.marts")).containsExactly("42,t");
  }

  @Test
  void seesRowsOfAWriterThatWasUnderWayWhenItWasDeclared() {
    marts.put("m", "SELECT count(*) FROM d");
    try (Session writer = database.connect()) {
      writer.atomically(
          () -> {
            new Datasets(writer).lock("d");
            writer.execute("INSERT INTO d VALUES (3, 3, now(), 'x')");
            declare();
            new Marts(writer).refresh(Set.of("d"));
            assertThat(rows("TABLE m")).containsExactly("2");
          });
    }
    assertThat(rows("TABLE m")).containsExactly("3");
  }

  @Test
  void gathersStatisticsOfATableThatHasGrown() {
    marts.put("m", "SELECT count(*) FROM d");
    declare();

    write("INSERT INTO d SELECT i, i, now(), 'x' FROM generate_series(3, 5000) i");

    assertThat(rows("SELECT reltuples FROM pg_class WHERE oid = 'd'::regclass"))
        .containsExactly("5000");
  }

  private void write(String change) {
    session.atomically(
        () -> {
          sql(change);
          new Marts(session).refresh(Set.of("d"));
        });
  }
}
