package dev.sluice.ingest.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.Reject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkbookTest {
  private static final String PLACES = "mode: append, columns: {id: integer, place_name: text}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1500 | #,##0 "days" | 1500
          1.1000000000000001 | General | 1.1
          0.30000000000000004 | 0.00% | 0.3
          0.3333333333333333 | [Red]0.0 | 0.3333333333333333
          12345678901234567 | 0 | 12345678901234567
          1E+3 | 0.00E+00 | 1000
          650 | 0000 | 0650
          45296 | dd.mm.yyyy | 2024-01-05
          45296 | [$-409]mmm | 2024-01-05
          45296.4375 | m/d/yy h:mm | 2024-01-05 10:30:00
          0.4375 | h:mm AM/PM | 10:30:00
          1.5 | [h]:mm | 36:00:00
          """)
  void spellsANumberByWhatItsFormatMakesOfIt(BigDecimal number, String format, String text)
      throws IOException {
    byte[] book =
        book(
            sheets -> {
              Worksheet sheet = sheets.apply("Data");
              sheet.value(0, 0, "a");
              sheet.value(1, 0, number);
              sheet.style(1, 0).format(format.replace("\"", "&quot;")).set();
            });

    assertThat(Reading.of("mode: append, columns: {a: text}", "stdin", book).rows())
        .containsExactly(List.of("json:" + text));
  }

  @Test
  void findsTheSheetAndTheHeaderThatHaveTheColumns() throws IOException {
    byte[] book =
        book(
            sheets -> {
              sheets.apply("Cover").value(0, 0, "id");
              Worksheet sheet = sheets.apply("Places");
              sheet.value(0, 0, "Places, 2024");
              sheet.value(2, 1, "Place Name");
              sheet.value(2, 2, "ID");
              sheet.value(3, 1, "Ås\n\"old\", town_x000D_");
              sheet.value(3, 2, 1);
              sheet.value(4, 1, " ");
              sheet.value(5, 2, true);
              sheet.value(5, 7, "a remark");
            });

    for (byte[] stored : List.of(book, PackingTest.zip("f.xlsx", new String(book, ISO_8859_1)))) {
      Reading reading = Reading.of(PLACES, "f.bin", stored);

      assertThat(reading.rows())
          .containsExactly(List.of("json:1", "Ås\n\"old\", town\r"), List.of("json:true", ""));
      assertThat(reading.lines()).containsExactly(4L, 6L);
      assertThat(String.join(" ", reading.notes()))
          .contains("'Places, 2024'", "only 'Places' is loaded", "past the last field");
    }
    assertThat(Reading.of(PLACES + ", read: {sheet: 2}", "f.xlsx", book).rows()).hasSize(2);
    assertThatThrownBy(() -> Reading.of(PLACES + ", read: {sheet: cover}", "f.xlsx", book))
        .hasMessageContaining("no field for 'place_name'");
    assertThatThrownBy(() -> Reading.of(PLACES + ", read: {sheet: Towns}", "f.xlsx", book))
        .hasMessageContaining("one of 'Cover', 'Places'");
  }

  @Test
  void replaysARowWithItsTypes() throws IOException {
    Dataset dataset = Reading.dataset(PLACES);
    Layout layout =
        new Layout(
            ReadSettings.Format.XLSX,
            List.of("place_name", "id"),
            List.of(1, 0),
            Layout.LACKING,
            ",");
    Reject reject = new Reject(4, Optional.empty(), RejectCode.TYPE, "", "\"a,\"\"\nb\",1.5");

    assertThat(Reading.of(Formats.reopen(layout, List.of(reject), dataset, dataset.read())).rows())
        .containsExactly(List.of("json:1.5", "a,\"\nb"));
  }

  @Test
  void refusesAFormulaWithoutItsResultAndAFileThatIsNoWorkbook() throws IOException {
    byte[] book =
        book(
            sheets -> {
              Worksheet sheet = sheets.apply("Data");
              sheet.value(0, 0, "id");
              sheet.value(0, 1, "place_name");
              sheet.formula(1, 0, "1+1");
            });

    assertThatThrownBy(() -> Reading.of(PLACES, "f.xlsx", book))
        .hasMessageContaining("line 2: the formula under 'id' has no saved result");
    assertThatThrownBy(() -> Reading.of(PLACES, "f.xlsx", Arrays.copyOf(book, book.length / 2)))
        .hasMessageContaining("cut off");
    assertThatThrownBy(() -> Reading.of(PLACES, "f.xlsx", "id,place_name"))
        .hasMessageContaining("no zip or xlsx file");
  }

  private static byte[] book(Consumer<Function<String, Worksheet>> content) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (var book = new org.dhatim.fastexcel.Workbook(out, "test", "1.0")) {
      content.accept(book::newWorksheet);
    }
    return out.toByteArray();
  }
}
