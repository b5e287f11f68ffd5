package dev.sluice.schemas.row;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.row.Recorder.Accepted;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NormalizerTest {
  private static final String ABSENT = "(absent)";
  private static final List<Column> COLUMNS =
      List.of(
          column("at", "timestamp", false, Optional.empty(), false),
          column("id", "numeric", false, Optional.of("1e9999"), false),
          column("city", "text", true, Optional.empty(), false),
          column("grade", "integer", false, Optional.of("3"), true));

  @Test
  void writesFieldsInIdOrderAndLeavesUnlistedOnesAlone() {
    Recorder out = normalize(Mode.MUTATION, "I", "2024-01-05 10:00", "7", "Oslo", "1");

    assertThat(out.accepted)
        .containsExactly(
            new Accepted(
                Instruction.INSERT,
                micros("2024-01-05T09:00:00Z"),
                "Oslo|7|\\U|1|2024-01-05 10:00:00"));
  }

  @Test
  void keepsAbsentCellsOnlyInMutationMode() {
    assertThat(normalize(Mode.MUTATION, "update", ABSENT, "7", ABSENT, "").accepted)
        .containsExactly(new Accepted(Instruction.MUTATE, Micros.NEVER, "\\U|7|\\U|\\N|\\U"));
    assertThat(normalize(Mode.REPLACE, "I", ABSENT, "7", "Oslo", ABSENT).rows())
        .containsExactly("Oslo|7|\\U|\\N|\\N");
    assertThat(normalize(Mode.APPEND, "I", ABSENT, "7", "Oslo", ABSENT).rows())
        .containsExactly("Oslo|7|\\N|\\N|\\N");
    assertThat(rejected(Mode.REPLACE, "I", "", "7", ABSENT, "").reject().code())
        .isEqualTo(RejectCode.REQUIRED);
  }

  @Test
  void readsOnlyTheKeyAndTimeOfADelete() {
    assertThat(normalize(Mode.MUTATION, " DELETE ", "2024-07-01", "7", "", "bad").accepted)
        .containsExactly(
            new Accepted(Instruction.DELETE, micros("2024-06-30T22:00:00Z"), "\\N|7|\\N|\\N|\\N"));
    assertThat(rejected(Mode.MUTATION, "D", "bad", "7", "", "").reject().column()).contains("at");
  }

  @Test
  void prefersExactCodesAndNeverGuessesBetweenLooseOnes() {
    assertThat(normalize(Mode.MUTATION, "d", "", "7", "Oslo", "").accepted.get(0).instruction())
        .isEqualTo(Instruction.MUTATE);
    assertThat(normalize(Mode.MUTATION, " i", "", "7", "Oslo", "").accepted.get(0).instruction())
        .isEqualTo(Instruction.INSERT);
    for (String code : List.of(" d", "", "X", ABSENT)) {
      Recorder.Rejected bad = rejected(Mode.MUTATION, code, "", "7", "Oslo", "");
      assertThat(bad.reject().code()).isEqualTo(RejectCode.INSTRUCTION);
      assertThat(bad.reject().column()).contains("op");
      assertThat(bad.key()).contains("\\N|7|\\N|\\N|\\N");
    }
  }

  @Test
  void rejectsARowOnceWithAllItsFaultsAndWithoutItsWarnings() {
    Recorder out = normalize(Mode.REPLACE, "I", "infinity", "7", " ", "9");

    assertThat(out.rejected)
        .containsExactly(
            new Recorder.Rejected(
                new Reject(
                    2,
                    Optional.of("city"),
                    RejectCode.REQUIRED,
                    "There is no value, and the column is 'required'. Also in column 'at': The column is the dataset's 'time', and a row cannot be dated at infinity",
                    "I,infinity,7, ,9"),
                Optional.of("\\N|7|\\N|\\N|\\N")));
    assertThat(out.warnings).isEmpty();
  }

  @Test
  void loadsARowThatOnlyWarns() {
    Recorder out = normalize(Mode.REPLACE, "I", "", "7", "Oslo", "9");

    assertThat(out.rows()).containsExactly("Oslo|7|\\U|9|\\N");
    assertThat(out.warnings)
        .containsExactly(
            new Reject(
                2,
                Optional.of("grade"),
                RejectCode.WARNING,
                "The value '9' is above the column's 'max', 3",
                "I,,7,Oslo,9"));
  }

  @ParameterizedTest
  @CsvSource({"'', REQUIRED", ABSENT + ", REQUIRED", "x, TYPE", "1e3000, TOO_LARGE"})
  void givesNoKeyWhenTheKeyIsUnreadable(String id, RejectCode code) {
    Recorder.Rejected bad = rejected(Mode.MUTATION, "I", "", id, "Oslo", "");

    assertThat(bad.reject().code()).isEqualTo(code);
    assertThat(bad.key()).isEmpty();
  }

  @Test
  void givesTheKeyThatOnlyBreaksARule() {
    Recorder.Rejected bad = rejected(Mode.REPLACE, "I", "", "NaN", "Oslo", "");

    assertThat(bad.reject().code()).isEqualTo(RejectCode.RULE);
    assertThat(bad.key()).contains("\\N|NaN|\\N|\\N|\\N");
  }

  @Test
  void spellsEqualKeysAlikeBecausePostgresHoldsThemEqual() {
    assertThat(normalize(Mode.REPLACE, "I", "", "7.50", "Oslo", "").rows())
        .containsExactly("Oslo|7.5|\\U|\\N|\\N");
  }

  @Test
  void rejectsARowThatOutgrowsTheLimitButKeepsItsKey() {
    Recorder.Rejected bad =
        rejected(Mode.REPLACE, "I", "", "7", "\\".repeat(RawRowWriter.MAX_ROW_BYTES / 2 + 1), "");

    assertThat(bad.reject().code()).isEqualTo(RejectCode.TOO_LARGE);
    assertThat(bad.key()).contains("\\N|7|\\N|\\N|\\N");
  }

  @Test
  void passesOnUnreadableRecords() {
    RawRowWriter writer = new RawRowWriter();
    writer.begin(5);
    writer.endUnreadable(RejectCode.MALFORMED, "Too few fields", "a,b");

    assertThat(normalize(Mode.REPLACE, writer).rejected)
        .containsExactly(
            new Recorder.Rejected(
                new Reject(5, Optional.empty(), RejectCode.MALFORMED, "Too few fields", "a,b"),
                Optional.empty()));
  }

  private static Recorder.Rejected rejected(Mode mode, String... cells) {
    Recorder out = normalize(mode, cells);
    assertThat(out.accepted).isEmpty();
    assertThat(out.rejected).hasSize(1);
    return out.rejected.get(0);
  }

  /** Takes the cells op, at, id, city and grade. */
  private static Recorder normalize(Mode mode, String... cells) {
    RawRowWriter writer = new RawRowWriter();
    writer.begin(2);
    for (String cell : cells) {
      if (cell.equals(ABSENT)) {
        writer.absent();
      } else {
        writer.text(cell);
      }
    }
    writer.end();
    return normalize(mode, writer);
  }

  private static Recorder normalize(Mode mode, RawRowWriter writer) {
    List<Definition.Field> fields =
        List.of(
            field("city", "text", true),
            field("id", "numeric", true),
            field("old", "text", false),
            field("grade", "integer", true),
            field("at", "timestamp", true));
    Map<String, Instruction> codes =
        Map.of("I", Instruction.INSERT, "D", Instruction.DELETE, "d", Instruction.MUTATE);
    Recorder out = new Recorder();
    new Normalizer(
            new Definition("d", 1, mode, fields, mode == Mode.APPEND ? List.of() : List.of(1)),
            new RowSettings(
                COLUMNS, codes, Optional.of("at"), Optional.empty(), List.of(), "Europe/Oslo"),
            new Layout(
                ReadSettings.Format.CSV,
                List.of("op", "at", "id", "city", "grade"),
                List.of(1, 2, 3, 4),
                0,
                ","))
        .normalize(writer.drain(), out);
    return out;
  }

  private static Definition.Field field(String name, String type, boolean listed) {
    return new Definition.Field(name, ColumnType.parse(type), listed, true, false);
  }

  private static Column column(
      String name, String type, boolean required, Optional<String> max, boolean warn) {
    return new Column(
        name,
        ColumnType.parse(type),
        List.of(),
        Optional.empty(),
        false,
        true,
        Optional.empty(),
        Column.Cleaning.DEFAULT,
        new Column.Rules(required, Optional.empty(), max, List.of(), Optional.empty(), warn));
  }

  private static long micros(String instant) {
    return Micros.of(Instant.parse(instant));
  }
}
