package dev.sluice.cli.singer;

import static dev.sluice.cli.singer.TargetSchema.activate;
import static dev.sluice.cli.singer.TargetSchema.record;
import static dev.sluice.cli.singer.TargetSchema.schema;
import static dev.sluice.cli.singer.TargetSchema.state;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.cli.TestProject;
import dev.sluice.ingest.singer.protocol.SingerJson;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Made-up streams, most of them after a public bug report on one of the original targets. */
class TargetPostgresTest {
  private static final String ID = "`id`: {`type`: `integer`}";
  private static final String ID_AND_TEXT = ID + ", `v`: {`type`: [`null`, `string`]}";

  private static TargetSchema target;

  @BeforeAll
  static void serve(@TempDir Path folder) {
    target = new TargetSchema(folder).serving();
  }

  @AfterAll
  static void stop() throws Exception {
    target.close();
  }

  @Test
  void keepsEveryValueAndEveryKeyApart() {
    TestProject.Result result =
        target
            .load(
                target.pipelinewise(),
                schema(
                    "db-public-exact",
                    "`a`, `b`",
                    """
                    `a`: {`type`: `string`}, `b`: {`type`: `string`}, `t`: {`type`: `string`}, `i`: {`type`: `integer`}, \
                    `n`: {`type`: `number`, `multipleOf`: 1e-38, `exclusiveMaximum`: true}, `d`: {`type`: `string`, `format`: `date`}, \
                    `at`: {`type`: `string`, `format`: `date-time`}, `j`: {`type`: [`array`, `string`], `items`: {`$ref`: `#/properties/j`}}"""),
                record(
                    "db-public-exact",
                    "`a`: `x,y`, `b`: `z`, `t`: ``, `i`: 2709475657, `n`: 296.91, `d`: `2024-02-29`, `j`: ``"),
                record(
                    "db-public-exact",
                    "`a`: `x`, `b`: `y,z`, `t`: `NULL`, `at`: `2024-01-01T12:00:00.1234567+03:00`, `j`: [[1.50], `\\u0000`]"),
                record(
                    "db-public-exact",
                    "`a`: `x`, `b`: ``, `t`: ` a\\n\\t\\\\N\\u0000`, `i`: 18446744073709551615, `n`: 12345678901234567890.123456789, `stray`: 1"),
                record("db-public-exact", "`a`: `bad`, `b`: `day`, `at`: `0000-00-00T00:00:00Z`"))
            .expect(0);

    assertThat(target.columns("exact"))
        .containsExactly(
            "a text",
            "b text",
            "t text",
            "i numeric",
            "n numeric",
            "d date",
            "at timestamp without time zone",
            "j jsonb");
    assertThat(target.rows("SELECT a, b, t, i, n, d, at, j FROM exact ORDER BY length(a), b"))
        .containsExactly(
            "x|| a\n\t\\N\uFFFD|18446744073709551615|12345678901234567890.123456789|null|null|null",
            "x|y,z|NULL|null|null|null|2024-01-01 09:00:00.123456|[[1.50], \"\uFFFD\"]",
            "x,y|z||2709475657|296.91|2024-02-29|null|\"\"");
    assertThat(
            target.rows(
                "SELECT line, column_name, raw ~ '0000-00-00' FROM "
                    + target.project.name
                    + "_meta.rejects WHERE dataset = 'exact'"))
        .containsExactly("5|at|t");
    assertThat(result.out()).isEmpty();
    assertThat(result.err())
        .contains(
            "2 values held NUL", "1 times were cut", "SCHEMA lacks them: stray", "1 rejected");
  }

  @Test
  void nestsAndNamesAsDatamillDoes() {
    String longName = "é".repeat(40);
    String fields =
        ID
            + """
            , `Name`: {`type`: `string`, `default`: `none`}, `xmin`: {`type`: `integer`}, `any`: {}, `never`: {}, \
            `Home Town`: {`type`: [`null`, `object`], `properties`: {`zip`: {`type`: `integer`}}}, \
            `pets`: {`type`: `array`, `items`: {`type`: `object`, `properties`: {`age`: {`type`: `integer`}, `toys`: {`type`: `array`, `items`: {`type`: `string`}}}}}""";
    target
        .load(
            target.datamill(),
            schema("crm-People", "`id`", fields),
            record(
                "crm-People",
                "`id`: 1, `xmin`: 2, `any`: 5, `Home Town`: {`zip`: 150}, `pets`: [{`age`: 3}, {`age`: 4, `toys`: [`ball`]}]"),
            schema(
                "crm_people_history", "", "`tags`: {`type`: `array`, `items`: {`type`: `number`}}"),
            record("crm_people_history", "`tags`: [1.5]"))
        .expect(0);
    String earlier =
        "`name`: {`type`: `string`}, `%sa`: {`type`: `string`}, `%<sb`: {`type`: `string`}, "
            .formatted(longName);
    target
        .load(
            target.datamill(),
            schema("crm-People", "`id`", earlier + fields),
            record("crm-People", "`id`: 2, `name`: `small`, `Name`: `big`, `Home Town`: null"))
        .expect(0);

    assertThat(target.columns("crm_people"))
        .containsExactlyInAnyOrder(
            "id bigint",
            "name text",
            "name__1 text",
            "xmin__1 bigint",
            "any jsonb",
            "home_town__zip bigint",
            "pets jsonb",
            "é".repeat(31) + " text",
            "é".repeat(30) + "__1 text",
            "_sdc_received_at timestamp with time zone",
            "_sdc_batched_at timestamp with time zone",
            "_sdc_sequence bigint",
            "_sdc_table_version bigint");
    assertThat(
            target.rows(
                "SELECT id, name, name__1, \"any\", home_town__zip FROM crm_people ORDER BY id"))
        .containsExactly("1|none|null|5|150", "2|big|small|null|null");
    assertThat(target.rows("SELECT _sdc_source_key_id, _sdc_level_0_id, age FROM crm_people__pets"))
        .containsExactly("1|0|3", "1|1|4");
    assertThat(
            target.rows(
                "SELECT _sdc_level_0_id, _sdc_level_1_id, _sdc_value FROM crm_people__pets__toys"))
        .containsExactly("1|0|ball");
    assertThat(
            target.rows(
                "SELECT _sdc_value FROM crm_people_history__1__tags JOIN crm_people_history__1 ON _sdc_source_key__sdc_primary_key = _sdc_primary_key"))
        .containsExactly("1.5");
  }

  @Test
  void changesTypesWithoutLossAndRefusesAnotherKey() {
    target
        .load(
            target.meltano(),
            schema(
                "evolving",
                "`id`",
                ID
                    + ", `t`: {`type`: `string`, `format`: `time`}, `v`: {`type`: `integer`}, `old`: {`type`: `boolean`}"),
            record("evolving", "`id`: 1, `t`: `10:30:00`, `v`: 7, `old`: true"),
            schema(
                "evolving",
                "`id`",
                ID
                    + ", `t`: {`type`: `string`}, `v`: {`anyOf`: [{`type`: `integer`}, {`type`: `string`}]}"),
            record("evolving", "`id`: 1, `t`: `10:30:00`, `v`: 7"),
            record("evolving", "`id`: 2, `t`: `noon`, `v`: `x`"))
        .expect(0);

    assertThat(target.rows("SELECT id, t, v, old FROM evolving_history ORDER BY id"))
        .containsExactly("1|10:30:00|7|t", "2|noon|x|null");
    assertThat(
            target.load(target.meltano(), schema("evolving", "`v`", ID_AND_TEXT)).expect(2).err())
        .contains("mutation_key", "sluice drop evolving");
  }

  @Test
  void replacesATableByVersionAndIgnoresStaleOnes() {
    String keyed = schema("whole", "`id`", ID + ", `d`: {`type`: `string`, `format`: `date`}");
    String keyless = schema("loose", "", ID);
    ObjectNode config = target.datamill().put("max_batch_rows", 1);
    target
        .load(
            config,
            activate("whole", 5),
            keyed,
            record("whole", 5, "`id`: 1"),
            record("whole", 5, "`id`: 2"),
            record("whole", 5, "`id`: 3"),
            activate("whole", 5),
            keyless,
            record("loose", 5, "`id`: 1"),
            activate("loose", 5),
            record("loose", 6, "`id`: 2"),
            record("loose", 6, "`id`: 2"),
            activate("loose", 6),
            record("loose", 7, "`id`: 3"))
        .expect(0);
    assertThat(target.rows("SELECT id FROM loose ORDER BY id")).containsExactly("2", "2", "3");

    // The tap dies after its first row.
    target
        .load(
            config,
            keyed,
            state("`currently_syncing`: `whole`"),
            activate("whole", 6),
            record("whole", 6, "`id`: 1"))
        .expect(0);
    assertThat(target.rows("SELECT id FROM whole_history WHERE _valid_to IS NULL ORDER BY id"))
        .containsExactly("1", "2", "3");

    // A rejected row is not a deleted one.
    target
        .load(
            config,
            keyed,
            activate("whole", 7),
            record("whole", 7, "`id`: 1"),
            record("whole", 7, "`id`: 2, `d`: `2022-11-00`"),
            activate("whole", 7))
        .expect(0);
    TestProject.Result stale =
        target.load(config, keyed, record("whole", 5, "`id`: 9"), activate("whole", 5)).expect(0);
    assertThat(stale.err()).contains("the version 5 is not activated", "1 rejected");
    assertThat(target.rows("SELECT id, _valid_to IS NULL FROM whole_history ORDER BY id"))
        .containsExactly("1|t", "2|t", "3|f");

    target.load(config, activate("whole", 8)).expect(0);
    assertThat(target.rows("SELECT id FROM whole")).isEmpty();
  }

  @Test
  void keepsWhatALoggedChangeLeavesOutAndDeletesAsConfigured() {
    String logged =
        ID_AND_TEXT
            + ", `_sdc_deleted_at`: {`type`: [`null`, `string`], `format`: `date-time`}, `_sdc_lsn`: {`type`: `integer`}";
    for (String stream : List.of("soft", "hard")) {
      target
          .load(
              target.meltano().put("hard_delete", stream.equals("hard")),
              schema(stream, "`id`", logged),
              record(stream, "`id`: 1, `v`: `large`, `_sdc_lsn`: 1"),
              record(stream, "`id`: 1, `_sdc_lsn`: 2"),
              record(stream, "`id`: 2, `v`: `b`"),
              record(stream, "`id`: 2, `_sdc_deleted_at`: `2024-01-01T00:00:00Z`"),
              schema("plain", "`id`", ID_AND_TEXT),
              record("plain", "`id`: 1, `v`: `a`"),
              record("plain", "`id`: 1"))
          .expect(0);
    }

    String history =
        "SELECT id, v, _sdc_deleted_at, _valid_to IS NULL FROM %s_history ORDER BY id, _valid_from";
    assertThat(target.rows(history.formatted("soft")))
        .containsExactly("1|large|null|t", "2|b|null|f", "2|b|2024-01-01 00:00:00|t");
    assertThat(target.rows(history.formatted("hard")))
        .containsExactly("1|large|null|t", "2|b|null|f");
    assertThat(target.rows("SELECT v FROM plain")).containsExactly("null");
  }

  @Test
  void echoesOnlyTheStateThatItsRowsHaveReached() {
    TestProject.Result result =
        target
            .load(
                target.datamill(),
                schema("broken", "`id`", ID),
                record("broken", "`id`: 1"),
                state("`at`: 1.0"),
                state(""),
                record("broken", "`id`: `two`"),
                state("`at`: 2"))
            .expect(1);

    assertThat(result.out()).isEqualTo("{\"at\": 1.0}\n");
    assertThat(result.err()).contains("line 5: a record of the stream 'broken' has 'two' in 'id'");
    assertThat(target.rows("SELECT id FROM broken")).containsExactly("1");
  }

  @Test
  void leavesAnotherTargetsTablesAlone() {
    target.session.execute(
        "CREATE SCHEMA IF NOT EXISTS %s; CREATE TABLE %<s.theirs AS SELECT 1 AS id"
            .formatted(target.project.name));

    assertThat(
            target
                .load(target.datamill(), schema("theirs", "`id`", ID), record("theirs", "`id`: 2"))
                .expect(2)
                .err())
        .contains("has theirs, which this target did not make", "To move over");
    assertThat(target.rows("TABLE theirs")).containsExactly("1");
  }

  @Test
  void honoursOrReportsEachKey() {
    String reader = target.project.name + "_reader";
    target.load(target.datamill().put("after_run_sql", "CREATE ROLE " + reader), "").expect(0);
    ObjectNode config =
        target
            .pipelinewise()
            .put("parallelism", 4)
            .put("default_target_schema_select_permissions", reader)
            .put("data_flattening_max_level", 1);

    assertThat(
            target
                .load(
                    config,
                    schema("shared", "", "`a`: {`properties`: {`b`: {`properties`: {`c`: {}}}}}"))
                .expect(0)
                .err())
        .contains("no such setting: parallelism");
    assertThat(target.columns("shared")).containsExactly("a__b jsonb");
    assertThat(target.rows("SELECT has_table_privilege('" + reader + "', 'shared', 'SELECT')"))
        .containsExactly("t");
    assertThat(
            target
                .load(target.meltano().set("stream_maps", SingerJson.object().putNull("users")), "")
                .expect(2)
                .err())
        .contains("'stream_maps'");
    assertThat(target.load(SingerJson.object(), "").expect(2).err())
        .contains("'postgres_database'");

    String file = target.file(target.meltano());
    target.project.environment.put("TARGET_POSTGRES_STREAM_MAPS", "{\"users\": null}");
    assertThat(
            target
                .project
                .sluice("target-postgres", "--config", file, "--config", "ENV")
                .expect(2)
                .err())
        .contains("'stream_maps'", "does not apply them");
  }
}
