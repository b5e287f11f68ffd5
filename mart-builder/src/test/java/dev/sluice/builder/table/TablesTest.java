package dev.sluice.builder.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.LedgerSchema;
import dev.sluice.embedded.TestServices;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Mode;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TablesTest extends ProjectFixture {
  @Test
  void showsHistoryToARoleWithRightsOnTheViewAlone() {
    keyed("id:integer", "v:text");
    assertThat(declare()).containsExactly("d: table created");
    assertThat(declare()).isEmpty();
    insert("d", "(1, 'new')");
    sql("INSERT INTO META.d_closed VALUES (1, 'old', '-infinity', 'zero', '2024-01-01Z')");

    sql(
        "CREATE ROLE ROLE_r; GRANT USAGE ON SCHEMA SCHEMA_NAME TO ROLE_r; GRANT SELECT ON d_history TO ROLE_r; SET ROLE ROLE_r");

    assertThat(rows("TABLE d_history"))
        .containsExactly(
            "1,new,2024-01-01 00:00:00+00,,one", "1,old,-infinity,2024-01-01 00:00:00+00,zero");
    assertThat(rows("SELECT v FROM d_as_of('2024-01-01Z')")).containsExactly("new");
    assertThat(rows("SELECT v FROM d_as_of('2023-12-31Z')")).containsExactly("old");
    assertThat(session.query("EXPLAIN SELECT * FROM d_as_of(now())", row -> row.getString(1)))
        .noneMatch(line -> line.contains("Function Scan"));
  }

  @Test
  void evolvesColumnsOfAnyName() {
    String odd = "a?\"b' %s \\ $1 {fn x};";
    dataset("d", Mode.MUTATION, List.of(odd), odd + ":integer", "gone:text");
    declare();
    insert("d", "(1, 'stays')");
    sql("CREATE VIEW mine AS SELECT * FROM d_as_of(now())");

    dataset("d", Mode.MUTATION, List.of(odd + "2"), odd + "2:bigint:was=" + odd, "new:date");

    assertThat(declare()).hasSize(4);
    assertThat(declare()).isEmpty();
    assertThat(rows("SELECT " + Names.quote(odd + "2") + ", gone, new FROM d_as_of(now())"))
        .containsExactly("1,stays,");
    assertThat(rows("SELECT " + Names.quote(odd) + " FROM mine")).containsExactly("1");
  }

  @Test
  void widensValuesFaithfullyInTheProjectsZone() {
    keyed("id:integer", "r:real", "day:date", "b:boolean");
    declare();
    insert("d", "(1, 0.1, date '2024-07-01', true)");
    sql("INSERT INTO META.d_closed SELECT id, r, day, b, '2020-01-01', 'zero', _valid_from FROM d");

    zone = ZoneId.of("Europe/Oslo");
    keyed("id:numeric(12,2)", "r:double precision", "day:timestamptz", "b:text");
    declare();

    assertThat(rows("SELECT id, r, day, b FROM d_history"))
        .hasSize(2)
        .containsOnly("1.00,0.1,2024-06-30 22:00:00+00,true");
  }

  @Test
  void startsAGenerationOnlyForAChangeOfType() {
    List<Long> generations = new ArrayList<>();
    for (String column : List.of("v:integer", "w:integer:was=v", "w:bigint")) {
      keyed("id:integer", column);
      declare();
      generations.add(new Datasets(session).find("d").orElseThrow().generation());
    }

    assertThat(generations.get(1)).isEqualTo(generations.get(0));
    assertThat(generations.subList(1, 3)).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void carriesUsersObjectsOverAWidening() {
    keyed("id:integer", "v:integer");
    declare();
    insert("d", "(1, 10)");
    sql(
        """
        CREATE ROLE ROLE_owner SUPERUSER; CREATE ROLE ROLE_r; CREATE ROLE ROLE_other;
        CREATE INDEX by_v ON d (v);
        CREATE VIEW a WITH (security_barrier) AS SELECT id, v FROM d WHERE v > 0 WITH LOCAL CHECK OPTION;
        CREATE VIEW b AS SELECT a.v, h.id FROM a JOIN d_history h USING (id);
        CREATE MATERIALIZED VIEW c WITH (fillfactor = 70) AS SELECT b.v FROM b, d_as_of(now());
        CREATE MATERIALIZED VIEW e AS TABLE c WITH NO DATA;
        CREATE UNIQUE INDEX c_v ON c (v); COMMENT ON INDEX c_v IS 'index';
        CREATE STATISTICS c_s ON (v + 1) FROM c; COMMENT ON STATISTICS c_s IS 'statistics';
        CREATE RULE quiet AS ON DELETE TO b DO INSTEAD NOTHING; COMMENT ON RULE quiet ON b IS 'rule';
        ALTER VIEW a ALTER v SET DEFAULT 5; ALTER VIEW a OWNER TO ROLE_owner; ALTER TABLE c OWNER TO ROLE_owner;
        COMMENT ON VIEW a IS 'it''s 100%'; COMMENT ON COLUMN b.v IS 'column'; COMMENT ON MATERIALIZED VIEW c IS 'kept';
        GRANT SELECT ON d, d_history, c TO ROLE_r; GRANT SELECT (v) ON a TO ROLE_r WITH GRANT OPTION; GRANT SELECT ON b TO PUBLIC;
        ALTER DEFAULT PRIVILEGES IN SCHEMA SCHEMA_NAME GRANT SELECT ON TABLES TO ROLE_other""");
    String objects =
        """
        SELECT relname, relowner, reloptions, relispopulated, obj_description(c.oid, 'pg_class'),
               ARRAY(SELECT a::text FROM aclexplode(relacl) a WHERE grantee <> relowner ORDER BY 1),
               ARRAY(SELECT (attname, attacl, atthasdef, col_description(c.oid, attnum)) FROM pg_attribute WHERE attrelid = c.oid ORDER BY attnum),
               ARRAY(SELECT (rulename, obj_description(oid, 'pg_rewrite')) FROM pg_rewrite WHERE ev_class = c.oid ORDER BY 1),
               ARRAY(SELECT (stxname, obj_description(oid, 'pg_statistic_ext')) FROM pg_statistic_ext WHERE stxrelid = c.oid)
        FROM pg_class c WHERE relnamespace = 'SCHEMA_NAME'::regnamespace""";
    List<String> before = rows(objects);

    keyed("id:integer", "v:bigint");
    declare();

    assertThat(rows(objects)).isEqualTo(before);
    assertThat(rows("SELECT v, pg_typeof(v) FROM c")).containsExactly("10,bigint");
  }

  @Test
  void namesADependentThatCannotBeCarriedOver() {
    keyed("id:integer", "v:integer");
    declare();
    sql("CREATE VIEW doubled AS SELECT v * 2 AS twice FROM d");

    keyed("id:integer", "v:text");
    assertThatThrownBy(this::declare)
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining("view " + name + ".doubled");

    sql("CREATE FUNCTION all_doubled() RETURNS SETOF doubled LANGUAGE sql AS 'TABLE doubled'");
    keyed("id:integer", "v:bigint");
    assertThatThrownBy(this::declare)
        .hasMessageContaining("all_doubled()")
        .hasMessageNotContaining("CASCADE");
    assertThat(rows("SELECT definition -> 'revision' FROM META.datasets")).containsExactly("1");
  }

  @Test
  void refusesALossyChangeBeforeAnyOther() {
    dataset("first", Mode.APPEND, List.of(), "a:text");
    keyed("id:integer", "v:bigint");
    declare();
    insert("d", "(1, 1)");
    dataset("first", Mode.APPEND, List.of(), "a:text", "b:text");

    keyed("id:integer", "v:integer");
    assertThatThrownBy(this::declare).hasMessageContaining("from bigint to integer");
    dataset("d", Mode.REPLACE, List.of("v"), "id:integer", "v:bigint");
    assertThatThrownBy(this::declare).hasMessageContaining("mutation_key of d from [id] to [v]");
    dataset("d", Mode.MUTATION, List.of("id"), "id:integer", "v:bigint");
    assertThatThrownBy(this::declare).hasMessageContaining("mode of d from replace to mutation");

    assertThat(TableColumn.of(session, "first")).hasSize(3);
  }

  @Test
  void remakesAnEmptyDatasetAndKeepsGrantsAndViews() {
    keyed("id:integer", "v:bigint");
    declare();
    sql("GRANT SELECT ON d, d_history TO PUBLIC; CREATE VIEW mine AS SELECT v FROM d_history");

    dataset("d", Mode.MUTATION, List.of("v"), "v:integer", "id:integer");
    assertThat(declare()).containsExactly("d: table remade, as it held no data");
    insert("d", "(7, NULL::int)");

    assertThat(rows("SELECT v FROM mine JOIN d_as_of(now()) USING (v)")).containsExactly("7");
    assertThat(
            rows(
                "SELECT has_table_privilege('public', t, 'SELECT') FROM unnest('{d,d_history}'::text[]) t"))
        .containsExactly("t", "t");

    sql("DELETE FROM d; DROP VIEW mine");
    dataset("d", Mode.APPEND, List.of(), "x:text");
    declare();
    assertThat(rows("SELECT to_regclass('d_history'), to_regproc('d_as_of')")).containsExactly(",");
    keyed("id:integer");
    declare();
    assertThat(rows("SELECT * FROM d_as_of(now())")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE d (id int)",
        "CREATE VIEW d_history AS SELECT 1",
        "CREATE FUNCTION d_as_of(timestamptz) RETURNS int LANGUAGE sql AS 'SELECT 1'"
      })
  void leavesAForeignObjectAlone(String foreign) {
    sql("CREATE SCHEMA SCHEMA_NAME; " + foreign);
    keyed("id:integer");

    assertThatThrownBy(this::declare)
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining("Sluice did not make it");
  }

  @Test
  void mendsADroppedViewButReportsAReplacedTable() {
    keyed("id:integer");
    declare();
    sql("DROP VIEW d_history");
    assertThat(declare()).containsExactly("d: history view and function made again");

    sql("DROP TABLE d CASCADE; CREATE TABLE d AS SELECT 42");
    assertThatThrownBy(this::declare).hasMessageContaining("sluice drop d");
    new Tables(session).drop("d");

    assertThat(rows("TABLE d")).containsExactly("42");
  }

  @Test
  void refusesAnotherProjectAndRowsThatMightNotFit() {
    keyed("id:integer");
    declare();
    dataset(
        "wide",
        Mode.APPEND,
        List.of(),
        IntStream.range(0, 400).mapToObj(i -> "c" + i + ":text").toArray(String[]::new));
    assertThatThrownBy(this::declare).hasMessageContaining("a row of its 400 columns");

    unlist("d");
    assertThatThrownBy(this::declare).hasMessageContaining("another project");
  }

  @Test
  void storesTheWorstRowOfTheWidestDefinitionThatItAccepts() {
    int widest = 334;
    dataset(
        "d",
        Mode.REPLACE,
        List.of(),
        IntStream.range(0, widest + 1).mapToObj(i -> "c" + i + ":text").toArray(String[]::new));
    assertThatThrownBy(this::declare).hasMessageContaining("could take");
    dataset(
        "d",
        Mode.REPLACE,
        List.of(),
        IntStream.range(0, widest).mapToObj(i -> "c" + i + ":text").toArray(String[]::new));
    declare();

    // Values of 23 bytes are the longest that stay in their row.
    sql(
        "INSERT INTO META.d_closed SELECT NULL, "
            + "v, ".repeat(widest - 1)
            + "now(), v, now() FROM repeat('x', 23) v");

    assertThat(rows("SELECT count(*) FROM d_history")).containsExactly("1");
  }

  @Test
  void givesWayToAReaderAndSaysSo() {
    keyed("id:integer");
    declare();
    keyed("id:integer", "v:text");
    try (Session reader = database.connect()) {
      reader.execute("BEGIN; SELECT FROM d_history");

      assertThatThrownBy(() -> new Tables(session, Duration.ZERO).declare(project()))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("another transaction");

      CompletableFuture<List<String>> retrying = CompletableFuture.supplyAsync(this::declare);
      try (Session later = database.connect()) {
        while (!later.holds(
            "SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND relation = 'd_history'::regclass)")) {
          assertThat(retrying).isNotDone();
        }
        later.execute("SET lock_timeout = '20s'; SELECT FROM d_history");
      }
      reader.execute("COMMIT");
      assertThat(retrying.join()).containsExactly("d: column v added as text");
    }
  }

  @Test
  void dropsADatasetOnlyOnceNothingUsesIt() {
    keyed("id:integer");
    marts.put("m", "SELECT id FROM d_history");
    declare();
    sql(
        "CREATE VIEW mine AS SELECT id FROM d_as_of(now()); CREATE INDEX ON d (id) WHERE id > 0; ALTER TABLE d ADD CHECK (id > 0)");

    assertThatThrownBy(() -> new Tables(session).drop("d"))
        .hasMessage(
            "Cannot drop d, which is used by: view mine, marts/m.sql. Remove or change those first");

    sql("DROP VIEW mine");
    marts.clear();
    declare();
    new Tables(session).drop("d");
    assertThat(
            rows(
                "SELECT to_regclass('d'), to_regclass('META.d_closed'), (SELECT count(*) FROM META.datasets)"))
        .containsExactly(",,0");
    assertThatThrownBy(() -> new Tables(session).drop("d"))
        .hasMessageContaining("Cannot find the dataset 'd'");
  }

  @Test
  void refusesADatabaseThatIsNotInUtf8() {
    sql("CREATE DATABASE SCHEMA_NAME ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
    String url = TestServices.postgresUrl().replaceFirst("/[^/]*$", "/" + name);
    keyed("id:integer");

    try (Session latin = new Database(url, name, zone).connect()) {
      assertThatThrownBy(() -> new Tables(latin).plan(project()))
          .hasMessageContaining("encoding LATIN1");
    }
  }

  @Test
  void needsNoSuperuser() {
    LedgerSchema.migrate(database, session);
    sql(
        "CREATE ROLE ROLE_r; CREATE SCHEMA SCHEMA_NAME AUTHORIZATION ROLE_r; ALTER SCHEMA META OWNER TO ROLE_r");
    sql("GRANT ALL ON ALL TABLES IN SCHEMA META TO ROLE_r; SET ROLE ROLE_r");
    keyed("id:integer");
    marts.put("m", "SELECT id FROM d_history");
    declare();
    insert("d", "(1)");

    keyed("id:bigint");
    declare();

    assertThat(rows("SELECT id, pg_typeof(id) FROM m")).containsExactly("1,bigint");
  }
}
