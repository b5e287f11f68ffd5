package dev.sluice.ingest.format;

import java.util.ArrayList;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.row.DelimitedText;
import java.io.IOException;
import dev.sluice.schemas.row.Layout;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.ParameterizedTest;
import java.util.Random;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.row.Reject;
import dev.sluice.schemas.error.RejectCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.ValueSource;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static org.assertj.core.api.Assertions.tuple;

class CsvTest {
  private static final String PLACES = "mode: append, columns: {id: integer, place_name: text}";

  @ParameterizedTest
  @ValueSource(strings = {
    "id,place_name\n1,Ås\n2,Bø\n",
    "\uFEFFid,place_name\r\n1,Ås\r\n2,Bø",
    "id,place_name\r1,Ås\r2,Bø\r",
    " ID ;Place Name\n1;Ås\n2;Bø\n",
    "PlaceName\tid\textra\nÅs\t1\tx\nBø\t2\ty\n",
    "id|place-name\n1|Ås\n2|Bø\n",
    "sep=:\nid:place_name\n1:Ås\n2:Bø\n",
    "Places, 2024\n\nid,place_name\n1,Ås\n2,Bø\n",
    "id\n\"Unclosed title\n;;\nid;place_name\n1;Ås\n2;Bø\n",
    "\nid;place_name;;\n;;;\n1;Ås;;\n\n  \n\"\";\"\"\n2;Bø\n;;;\n",
    "id,place_name\n1,Ås,\n2,Bø,,\n",
    "\"id\", \"place_name\"\n\"1\", \"Ås\"\n\"2\" ,\"Bø\" \n",
    "id,\"place\r\nname\"\r\n1,Ås\r\n2,Bø\r\n"
  })
  void readsAMessyFileAsItsCleanTwin(String csv) throws IOException {
    Reading reading = Reading.of(PLACES, "f.csv", csv);

    assertThat(reading.rejects()).isEmpty();
    assertThat(reading.rows()).containsExactly(List.of("1", "Ås"), List.of("2", "Bø"));
  }

  @Test
  void readsBackWhateverWasWrittenWithItsLineNumbers() throws IOException {
    Random random = new Random(1);
    List<String> pieces = List.of("a", "æ", "😀", "\"", ",", ";", " ", "\n", "\r\n", "\r", "long".repeat(50));
    for (String lineEnd : List.of("\n", "\r\n", "\r")) {
      StringBuilder csv = new StringBuilder("id;place_name" + lineEnd);
      List<List<String>> rows = new ArrayList<>();
      List<Long> lines = new ArrayList<>();
      for (long line = 2; rows.size() < 5000; ) {
        String text = random.ints(random.nextInt(6), 0, pieces.size()).mapToObj(pieces::get).collect(joining());
        List<String> row = List.of(Long.toString(line), text);
        String record = DelimitedText.join(row, ";") + lineEnd;
        csv.append(record);
        rows.add(row);
        lines.add(line);
        line += record.lines().count();
      }

      Reading reading = Reading.of(PLACES, "f.csv", csv.toString());

      assertThat(reading.rows()).isEqualTo(rows);
      assertThat(reading.lines()).isEqualTo(lines);
    }
  }

  @Test
  void notesWhatItSkippedAndFound() throws IOException {
    assertThat(Reading.of(PLACES, "f.csv", "Places\nid;place_name;size\n;;\n1;a;2\n").notes())
        .containsExactly(
            "Skipped above the header on line 2: 'Places'.",
            "The fields are separated by ';'.",
            "Fields that are not loaded: 'size'.",
            "Rows of empty fields that were skipped: 1.");
  }

  @Test
  void keepsBareQuotesAndGoesOnAfterBadRows() throws IOException {
    Reading reading =
        Reading.of(PLACES, "f.csv", "id,place_name\n1,5\" nail\n2,\"Old\" Town\n3\n4,a,b\n5,\"a \"b\" c\"\nid,place_name\n6,z\n7,\"cut");

    assertThat(reading.rows()).containsExactly(List.of("1", "5\" nail"), List.of("2", "\"Old\" Town"), List.of("6", "z"));
    assertThat(reading.rejects())
        .extracting(Reject::line, Reject::raw)
        .containsExactly(tuple(4L, "3"), tuple(5L, "4,a,b"), tuple(6L, "5,\"a \"b\" c\""), tuple(7L, "id,place_name"), tuple(9L, "7,\"cut"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1,a\n2,\"b\n3,c\n", "1,a\n2,\"b\n3,\"c\"\n4,d\n"})
  void refusesAQuoteThatRunsIntoOtherRows(String rows) {
    assertThatThrownBy(() -> Reading.of(PLACES, "f.csv", "id,place_name\n" + rows))
        .isInstanceOf(RefusedException.class)
        .hasMessageStartingWith("Cannot read f.csv, line 3: a quote is not closed");
  }

  @Test
  void pointsOutStrayQuotesThatHappenToPairUp() throws IOException {
    assertThat(Reading.of(PLACES, "f.csv", "id,place_name\n1,\"a\n2,b\n3,c\"\n").notes())
        .singleElement().asString().contains("lines 2 to 4");
  }

  @Test
  void refusesAnEndlessQuoteOrLineAtTheLimit() throws IOException {
    Dataset dataset = Reading.dataset(PLACES);
    String start = "id,place_name\n" + "1,a\n".repeat(200) + "2,\"";

    assertThatThrownBy(() -> Reading.of(dataset, "f.csv", Reading.endless(start, '\n')))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("line 202: a quote is not closed within the limit of 16 MiB");
    assertThatThrownBy(() -> Reading.of(dataset, "f.csv", Reading.endless(start, 'x')))
        .hasMessageContaining("line 202: the line is longer");
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      Title/id;town/1;a | line 2: the header has no field for 'place_name'. The fields are: 'id', 'town'
      1,a/2,b | set read.header to false
      id,Place Name,PLACE_NAME/1,a,b | 'Place Name', 'PLACE_NAME' all match 'place_name'
      id,id,place_name/1,2,a | 'id', 'id' all match
      1,a,x/id,place_name,z/2,b,y | look like rows
      """)
  void refusesAHeaderThatDoesNotFit(String csv, String reason) {
    assertThatThrownBy(() -> Reading.of(PLACES, "f.csv", csv.replace('/', '\n')))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void prefersExactNamesAndEarlierAlternatives() throws IOException {
    String settings =
        "mode: append, columns: {price: text, 'price %': {type: text, optional: true}, b: {type: text, from: [x, y, z]}, c: {type: text, was: z}}";

    assertThat(Reading.of(settings, "f.csv", "z,Y,price\n1,2,3").rows()).containsExactly(List.of("3", Reading.ABSENT, "2", "1"));
    assertThat(Reading.of(PLACES, "f.csv", "ID,id,place_name\n1,2,a").rows()).containsExactly(List.of("2", "a"));
  }

  @Test
  void needsOnlyTheKeyAndInstructionOfAMutation() throws IOException {
    String settings = "mode: mutation, mutation_key: id, instruction: op, columns: {id: text, city: text}";

    assertThat(Reading.of(settings, "f.csv", "Op;ID\ndelete;7").rows()).containsExactly(List.of("7", Reading.ABSENT, "delete"));
    assertThatThrownBy(() -> Reading.of(settings, "f.csv", "id,city\n7,a")).hasMessageContaining("no field for 'op'");
  }

  @Test
  void goesByPositionWithoutAHeader() throws IOException {
    String settings = "mode: append, columns: {a: text, b: text, c: {type: text, optional: true}}, read: {header: false}";

    assertThat(Reading.of(settings, "f.txt", "1;2,5;x\n").rows()).containsExactly(List.of("1", "2,5", "x"));
    assertThat(Reading.of(settings, "f.txt", "1|\"2\n3\"\n").rows()).containsExactly(List.of("1", "2\n3", Reading.ABSENT));
    assertThatThrownBy(() -> Reading.of(settings, "f.txt", "1,5;2,5;x\n")).hasMessageContaining("could be the delimiter");
    assertThatThrownBy(() -> Reading.of(settings, "f.txt", "1,2,3,4\n")).hasMessageContaining("no delimiter splits");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF", "\n\n", "id,place_name"})
  void findsNoRowsInAnEmptyFile(String csv) throws IOException {
    Reading reading = Reading.of(PLACES, "f.csv", csv);

    assertThat(reading.rows()).isEmpty();
    assertThat(reading.rejects()).isEmpty();
  }

  @Test
  void replaysRejectsUnderTheirOwnHeaderAndTodaysColumns() throws IOException {
    Layout original = Reading.of(PLACES, "f.csv", "size;id;place_name\n").layout();
    Dataset today = Reading.dataset("mode: append, columns: {place_name: text, size: text}");
    List<Reject> rejects =
        List.of(
            new Reject(7, Optional.empty(), RejectCode.TYPE, "", "9;x;\"a;\nb\""),
            new Reject(12, Optional.empty(), RejectCode.MALFORMED, "", "9;1"),
            new Reject(15, Optional.empty(), RejectCode.TOO_LARGE, "", "9;1;only the start"));

    Reading reading = Reading.of(Formats.reopen(original, rejects, today, today.read()));

    assertThat(reading.rows()).containsExactly(List.of("a;\nb", "9"));
    assertThat(reading.lines()).containsExactly(7L);
    assertThat(reading.rejects()).extracting(Reject::line).containsExactly(12L, 15L);
  }
}
