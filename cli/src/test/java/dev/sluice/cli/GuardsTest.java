package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.TestProject.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad rows, and deliveries that would delete too much. */
class GuardsTest extends ServedProjectTest {
  private static final String GRADES =
      "mode: replace, mutation_key: id, columns: {id: integer, grade: {type: integer, max: 3, required: true}}";

  @Test
  void oneBadRowRefusesADeliveryAndTheReportListsThemAll() {
    TestDataset table = dataset(GRADES);

    Result refused = table.offer("2024", "id,grade\n1,1\n2,good\n3,4\n4,\n5,1,1\n").expect(1);

    assertThat(refused.err())
        .contains("4 of 5 rows are bad", "max_errors")
        .containsPattern("delivery.csv, line 3, column grade: .*'good'")
        .containsPattern("delivery.csv, line 4, column grade: .*4.*max")
        .containsPattern("delivery.csv, line 5, column grade: .*required")
        .contains("delivery.csv, line 6: ");
    assertThat(table.count()).isZero();
    assertThat(table.ledger("status")).containsExactly("refused");
  }

  @Test
  void upToMaxErrorsRowsAreRejectedAndKept() {
    TestDataset table = dataset(GRADES + ", read: {max_errors: 2}");
    table.offer("2024", "id,grade\n1,1\n2,x\n3,x\n4,x\n").expect(1);

    Result loaded = table.load("2024", "id,grade\n1,1\n2,x\n3,4\n4,1\n");

    assertThat(loaded.out()).contains("sluice rejects " + table.name());
    assertThat(table.rows("id")).containsExactly("1", "4");
    assertThat(table.counts()).endsWith("4,2,0,0,0,2");
    assertThat(table.rejects("delivery, line, column_name, raw"))
        .containsExactly("2024,3,grade,\"2,x\"", "2024,4,grade,\"3,4\"");
  }

  @Test
  void aRejectedRowKeepsItsVersionWhileAMissingOneIsDeleted() {
    TestDataset table = dataset(GRADES + ", read: {max_errors: 5}");
    table.load("2023", "id,grade\n1,1\n2,2\n3,3\n");
    table.load("2024", "id,grade\n1,1\n2,x\n");

    assertThat(table.history("id", "grade"))
        .containsExactly("1,1,2023-01-01,", "2,2,2023-01-01,", "3,3,2023-01-01,2024-01-01");
    assertThat(table.counts()).endsWith("2,0,0,1,1,1");
  }

  @Test
  void anUnreadableKeyStopsAllDeletesAndSaysSo() {
    TestDataset table = dataset(GRADES + ", read: {max_errors: 5}");
    table.load("2023", "id,grade\n1,1\n2,2\n3,3\n");

    assertThat(table.load("2024", "id,grade\n1,0\ntwo,2\n").out()).contains("deletes nothing");
    assertThat(table.rows("id, grade")).containsExactly("1,0", "2,2", "3,3");
    assertThat(table.counts()).endsWith("2,0,1,0,0,1");
  }

  @Test
  void aKeyGivenTwiceIsBadOnlyWithOtherValues() {
    TestDataset table = dataset("mode: replace, " + CITIES);

    assertThat(table.offer("2024", "id,city\n1,Oslo\n2,Alta\n01,Bergen\n").expect(1).err())
        .containsPattern("line 4, column id: .*'1'.*line 2.*mutation_key");
    table.load("2024", "id,city\n1,Oslo\n2,Alta\n1,Oslo\n");

    assertThat(table.rows("id, city")).containsExactly("1,Oslo", "2,Alta");
    assertThat(table.counts()).endsWith("3,2,0,0,1,0");
  }

  @Test
  void ofAKeyGivenTwiceTheFirstRowLoadsWhereErrorsAreTolerated() {
    TestDataset table = dataset("mode: replace, read: {max_errors: 1}, " + CITIES);
    table.load("2024", "id,city\n1,Oslo\n1,Bergen\n");

    assertThat(table.rows("id, city")).containsExactly("1,Oslo");
    assertThat(table.counts()).containsExactly("2,1,0,0,0,1");
    assertThat(table.rejects("line, code")).containsExactly("3,duplicate_key");
  }

  @Test
  void aRuleThatOnlyWarnsIsRecordedAndItsRowLoads() {
    TestDataset facts = dataset("mode: append, columns: {n: {type: integer, max: 3, warn: true}}");
    facts.load("2024", "n\n4\n");

    assertThat(facts.counts()).containsExactly("1,1,0,0,0,0");
    assertThat(facts.rejects("line, column_name")).containsExactly("2,n");
  }

  @ParameterizedTest
  @ValueSource(strings = {CITIES, "columns: {id: integer, city: text}"})
  void anEmptyTableNeedsPermission(String columns) {
    TestDataset table = dataset("mode: replace, " + columns);
    table.load("2023", cities(2, "Oslo"));

    assertThat(table.offer("2024", "id,city\n").expect(1).err()).contains("--allow-deletes");
    table.offer("2024", "").expect(1);
    assertThat(table.count()).isEqualTo(2);

    table.load("2024", "id,city\n", "--allow-deletes");
    assertThat(table.count()).isZero();
  }

  @Test
  void aTableWithoutAKeyIsNotEmptiedByRejectedRows() {
    TestDataset table = dataset("mode: replace, columns: {n: integer}, read: {max_errors: 5}");
    table.load("2023", "n\n1\n2\n");

    assertThat(table.offer("2024", "n\nx\ny\n").expect(1).err()).contains("--allow-deletes");
    assertThat(table.count()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {CITIES, "columns: {id: integer, city: text}"})
  void deletingOverHalfOfOverAHundredRowsNeedsPermission(String columns) {
    TestDataset table = dataset("mode: replace, " + columns);
    table.load("2021", cities(202, "Oslo"));
    table.load("2022", cities(101, "Oslo"));

    assertThat(table.offer("2023", cities(50, "Oslo")).expect(1).err())
        .contains("51 of 101", "--allow-deletes", "max_deletes");
    assertThat(table.count()).isEqualTo(101);

    table.load("2023", cities(50, "Oslo"), "--allow-deletes");
    table.load("2024", cities(1, "Oslo"));
    assertThat(table.count()).isEqualTo(1);
  }

  @Test
  void maxDeletesCanBeANumberOfRows() {
    TestDataset table = dataset("mode: replace, max_deletes: 1, " + CITIES);
    table.load("2023", cities(4, "Oslo"));

    table.offer("2024", cities(2, "Oslo")).expect(1);
    table.load("2024", cities(3, "Oslo"));
  }

  @Test
  void aHeaderMayLackOnlyOptionalColumns() {
    TestDataset table =
        dataset(
            "mode: append, columns: {id: integer, gics_sector: text, note: {type: text, optional: true}}");

    assertThat(table.offer("2024", "id,note\n1,a\n").expect(1).err())
        .contains("gics_sector", "optional");
    table.load("2024", "GICS Sector;ID\nEnergy;1\n");
    assertThat(table.rows("id, gics_sector, note IS NULL")).containsExactly("1,Energy,t");
  }
}
