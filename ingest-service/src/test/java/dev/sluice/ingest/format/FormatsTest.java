package dev.sluice.ingest.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.ingest.origin.Found;
import dev.sluice.ingest.origin.Origins;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ProjectFolder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
  private static final String ONE = "mode: append, columns: {a: text}";

  @Test
  void readsEveryMemberOfAGzipAndRefusesEveryCutInOne() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    gzip("a\n1\n", packed);
    int firstMember = packed.size();
    gzip("2\n", packed);
    byte[] whole = packed.toByteArray();

    assertThat(Reading.of(ONE, "f.csv", whole).rows()).containsExactly(List.of("1"), List.of("2"));
    IntStream.range(2, whole.length)
        .filter(size -> size != firstMember)
        .forEach(
            size ->
                assertThatThrownBy(() -> Reading.of(ONE, "f.csv", Arrays.copyOf(whole, size)))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("cut off or damaged"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"f.csv|a", "f.jsonl|{\"a\":1}", "f.json|{\"a\":1}"})
  void namesTheLineOfABadByte(String name, String line) {
    byte[] latin = ((line + "\r\n").repeat(30_000) + "{\"a\":\"Ås\"}\n").getBytes(ISO_8859_1);

    assertThatThrownBy(() -> Reading.of(ONE, name, latin))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(
            name + ", line 30001: the byte 0xC5 is not valid UTF-8; set read.encoding");
  }

  @Test
  void decodesAsDeclaredUnlessTheFileShowsOtherwise() throws IOException {
    assertThat(
            Reading.of(ONE + ", read: {encoding: utf-16}", "f.csv", "a\nÅs".getBytes(UTF_16))
                .rows())
        .containsExactly(List.of("Ås"));
    assertThatThrownBy(() -> Reading.of(ONE + ", read: {encoding: latin1}", "f.csv", "\uFEFFa\nÅs"))
        .hasMessageContaining("marked as UTF-8");
    assertThat(Reading.of(ONE, "f.csv", "\uFEFFa\nÅs".getBytes(UTF_16LE)).rows())
        .containsExactly(List.of("Ås"));
    String latin = ONE + ", read: {encoding: windows-1252}";
    assertThatThrownBy(() -> Reading.of(latin, "f.csv", "a\nÅs".getBytes(UTF_16)))
        .hasMessageContaining("set read.encoding to utf-16");
    assertThatThrownBy(() -> Reading.of(latin, "f.csv", "a\nÅs"))
        .hasMessageContaining("set read.encoding to utf-8");
    assertThat(Reading.of(latin, "f.csv", "a\nCafé".getBytes(ISO_8859_1)).rows())
        .containsExactly(List.of("Café"));
  }

  @Test
  void readsANameWithoutExtensionAsTheDatasetsOtherFiles() throws IOException {
    assertThat(Reading.of(ONE + ", deliveries: ['in/*.jsonl.gz']", "stdin", "{\"a\":\"x\"}").rows())
        .containsExactly(List.of("x"));
    assertThat(Reading.of(ONE, "stdin", "a\nx").rows()).containsExactly(List.of("x"));
    assertThatThrownBy(() -> Reading.of(ONE, "f.xls", ""))
        .hasMessageContaining("does not read this kind");
  }

  @ParameterizedTest
  @CsvSource({"inspections, 4", "access-log, 3"})
  void readsEveryFileOfTheExamples(String example, int files) throws IOException {
    Project project =
        ProjectFolder.read(
            Path.of(System.getProperty("sluice.root"), "examples", example), Map.of());
    List<Reading> readings = new ArrayList<>();
    for (Dataset dataset : project.datasets()) {
      for (Found found : Origins.of(project).list(dataset.deliveries().get(0))) {
        readings.add(Reading.of(dataset, found.origin().name(), found.origin().open()));
      }
    }

    assertThat(readings)
        .hasSize(files)
        .allMatch(reading -> !reading.rows().isEmpty() && reading.rejects().isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
    f.csv | | a,b/1,"x y"/2,z/
    f.csv | header: false | 1;"x/y"/2;z/
    f.jsonl | | {"a":1,"b":{"c":[2]}}/{"a":"x","b":null}
    f.json | records: r | {"q":[{}],"r":[{"a":1,"b":{"c":[2]}},3]}
    f.geojson | | {"crs":null,"features":[{"type":"Feature","properties":{"a":1},"geometry":{"crs":null}}]}
    """)
  void answersAnyDamageWithRowsOrARefusal(String name, String read, String clean)
      throws IOException {
    Dataset dataset =
        Reading.dataset(
            "mode: append, columns: {a: text, b: {type: geometry, from: [b.c, b]}}, read: {"
                + Objects.toString(read, "")
                + "}");
    Random random = new Random(3);
    String signs = "\"{}[],;: \r\n\\a1";
    int refused = 0;
    for (int round = 0; round < 1000; round++) {
      StringBuilder text = new StringBuilder(clean.replace('/', '\n'));
      for (int edits = random.nextInt(4); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(3), "" + signs.charAt(random.nextInt(signs.length())));
      }
      try {
        Reading reading =
            Reading.of(dataset, name, new ByteArrayInputStream(text.toString().getBytes(UTF_8)));
        Reading replay =
            Reading.of(
                Formats.reopen(reading.layout(), reading.rejects(), dataset, dataset.read()));
        assertThat(replay.rejects()).as(text.toString()).isEqualTo(reading.rejects());
      } catch (RefusedException e) {
        assertThat(e).hasMessageStartingWith("Cannot read " + name + ", line ");
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 900);
  }

  private static void gzip(String text, ByteArrayOutputStream out) throws IOException {
    try (OutputStream member = new GZIPOutputStream(out)) {
      member.write(text.getBytes(UTF_8));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "f.jsonl, [/ {'a': 'x'}/]",
    "f.jsonl, {/ 'a': 'x'/}",
    "stdin, [{'a':'x'}]",
    "stdin, {'a':'x'}/broken"
  })
  void knowsJsonByItsStart(String name, String content) throws IOException {
    assertThat(Reading.of(ONE, name, content.replace('/', '\n').replace('\'', '"')).rows())
        .containsExactly(List.of("x"));
  }

  @Test
  void rejectsAHeaderWhereNoneIsExpected() throws IOException {
    Reading reading =
        Reading.of(
            "mode: append, columns: {shop_id: text, town: text}, read: {header: false}",
            "f.csv",
            "Shop ID,Town\n1,Oslo");

    assertThat(reading.rows()).containsExactly(List.of("1", "Oslo"));
    assertThat(reading.rejects()).singleElement().asString().contains("read.header");
  }

  @Test
  void unpacksAWrapperOnEachLine() throws IOException {
    String wrapped = ONE + ", read: {records: page.rows}";
    String line = "{\"page\":{\"rows\":[{\"a\":\"x\"}]}}\n";

    assertThat(Reading.of(wrapped, "f.jsonl", line + line).rows())
        .containsExactly(List.of("x"), List.of("x"));
    assertThat(Reading.of(wrapped, "f.jsonl", "{\"a\":\"y\"}").rows())
        .containsExactly(List.of("y"));
  }

  @Test
  void passesOverTheEndMarkOfDos() throws IOException {
    assertThat(Reading.of(ONE, "f.csv", "a\r\nx\r\n\032").rows()).containsExactly(List.of("x"));
  }
}
