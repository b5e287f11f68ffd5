package dev.sluice.cli.singer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.catalog.Names;
import dev.sluice.cli.TestProject;
import dev.sluice.ingest.SharedData;
import dev.sluice.ingest.singer.protocol.SingerJson;
import dev.sluice.ingest.singer.table.Flavor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The test streams of Meltano's SDK and of MeltanoLabs' target, with the outcomes that they state.
 */
class PeerStreamsTest {
  private static final String SDK = "meltano-sdk";
  private static final String LABS = "meltanolabs-target-postgres";

  /** Each file, then the rows of each of its streams once it is loaded, or the error. */
  private static final Map<String, String> OUTCOMES =
      Map.of(
          SDK,
          """
          array_data 4; camelcase 2; camelcase_complex_schema 0; duplicate_records 2; encoded_string_data 11 11 6; invalid_schema !'properties'
          multiple_state_messages 6 6; no_primary_keys 3; no_primary_keys_append 8; optional_attributes 4; pk_updates 2
          record_before_schema !before; record_missing_fields 2; record_missing_key_property !key; record_missing_required_property !requires
          schema_no_properties 2 2; schema_updates 6; special_chars_in_attributes 1; user_location_data 5 3 3; user_location_upsert_data 8 5 5""",
          LABS,
          """
          array_data 4; base16_content_encoding_interpreted 7; base16_content_encoding_not_interpreted 7; camelcase 2; camelcase_complex_schema 0
          commits 30; duplicate_records 2; encoded_strings 11 11 6; invalid_schema !'properties'; jsonb_data 2; large_int 2; large_numeric_primary_key 1
          missing_value 5; multiple_schema_messages 6; multiple_state_messages 6 6; new_array_column 1; optional_attributes 4; record_before_schema !before
          record_missing_key_property !key; record_missing_required_property !key; reserved_keywords 1; schema_no_properties 2 2; schema_updates 6
          special_chars_in_attributes 1; tap_aapl 1; tap_countries 7 250
          test_activate_version_deletes_data_properly 7; test_activate_version_deletes_data_properly_2 0; test_activate_version_hard 7
          test_activate_version_soft 7; test_activate_version_soft_with_delete 7; test_activate_version_uppercase_stream_name 7
          test_no_pk 3; test_no_pk_append 8; test_no_pk 11; test_no_pk_append 16; test_no_type 15; uppercase_stream_name_with_column_alter 2
          user_location_data 5 3 3; user_location_upsert_data 8 5 5""");

  private static final String SAMPLE =
      "base16.*_interpreted|commits|invalid_schema|reserved_keywords|special_chars.*|tap_aapl|.*_soft.*|uppercase.*";

  @TempDir Path folder;

  @Test
  void aSampleEndsAsStated() throws Exception {
    try (TargetSchema target = new TargetSchema(folder).serving()) {
      load(target, LABS, SAMPLE, Flavor.MELTANO);

      assertThat(target.columns("commits"))
          .startsWith(
              "id text",
              "authored_date timestamp without time zone",
              "committed_date timestamp without time zone",
              "parent_ids jsonb",
              "commit_message text",
              "legacy_id text");
      String marked =
          "SELECT code, _sdc_deleted_at, _valid_from FROM test_activate_version_soft WHERE _sdc_deleted_at IS NOT NULL";
      List<String> before = target.rows(marked);
      assertThat(before).singleElement().asString().startsWith("SA|");
      target
          .load(
              target.meltano(),
              Files.readString(file(LABS, "test_activate_version_soft_with_delete"))
                  .replace("431564", "431565"))
          .expect(0);
      assertThat(target.rows(marked)).isEqualTo(before);
    }
  }

  @Tag("extended")
  @Test
  void allEndAsStated() throws Exception {
    for (String source : OUTCOMES.keySet()) {
      try (TargetSchema target = new TargetSchema(folder.resolve(source)).serving();
          Stream<Path> files = Files.list(SharedData.path("singer/" + source))) {
        assertThat(load(target, source, ".*", Flavor.MELTANO))
            .containsExactlyInAnyOrderElementsOf(
                files.filter(file -> file.toString().endsWith(".singer")).toList());
      }
    }
  }

  @Tag("extended")
  @Test
  void theNestedOnesLoadAsDatamillsTablesToo() throws Exception {
    try (TargetSchema target = new TargetSchema(folder).serving()) {
      load(
          target,
          LABS,
          "array_data|commits|encoded.*|jsonb.*|schema_.*|special.*|tap_.*|test_no_type|user_.*",
          Flavor.DATAMILL);

      assertThat(
              target.rows(
                  "SELECT _sdc_value FROM test_carts__fruits WHERE _sdc_source_key_id = 1 ORDER BY _sdc_level_0_id"))
          .containsExactly("apple", "orange", "pear");
      assertThat(target.rows("SELECT general__code FROM aapl")).containsExactly("AAPL");
    }
  }

  private static Set<Path> load(TargetSchema target, String source, String chosen, Flavor flavor)
      throws IOException {
    Set<Path> loaded = new HashSet<>();
    for (String outcome : OUTCOMES.get(source).split("; |\n", -1)) {
      List<String> words = List.of(outcome.split(" ", -1));
      String name = words.get(0);
      if (!name.matches(chosen)) {
        continue;
      }
      Path file = file(source, name);
      loaded.add(file);
      TestProject.Result result =
          target.load(
              flavor == Flavor.DATAMILL
                  ? target.datamill()
                  : target
                      .meltano()
                      .put("hard_delete", !name.contains("soft"))
                      .put("interpret_content_encoding", name.endsWith("encoding_interpreted")),
              file);
      if (words.get(1).startsWith("!")) {
        assertThat(result.expect(1).err()).as(name).contains(words.get(1).substring(1));
        continue;
      }
      assertThat(result.expect(0).err())
          .as(name)
          .contains(name.endsWith("_hard") ? " 1 rejected" : " 0 rejected");
      SentRecords sent = new SentRecords(file);
      assertThat(result.out().lines().map(SingerJson::tree).reduce((earlier, later) -> later))
          .as(name)
          .isEqualTo(sent.lastState());
      assertThat(sent.streams())
          .as(name)
          .map(
              stream ->
                  Long.toString(
                      target.session.count(
                          "SELECT count(*) FROM " + Names.quote(flavor.table(stream)))))
          .isEqualTo(words.subList(1, words.size()));
      sent.requireIn(target, flavor);
    }
    return loaded;
  }

  private static Path file(String source, String name) {
    return SharedData.path("singer/" + source + "/" + name + ".singer");
  }
}
