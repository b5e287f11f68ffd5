package dev.sluice.ingest.format;

import java.util.ArrayList;
import java.util.Arrays;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.ingest.origin.Found;
import java.util.zip.GZIPOutputStream;
import java.io.IOException;
import java.util.stream.IntStream;
import java.util.List;
import java.util.Map;
import dev.sluice.ingest.origin.Origins;
import java.io.OutputStream;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.ParameterizedTest;
import java.nio.file.Path;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ProjectFolder;
import dev.sluice.schemas.error.RefusedException;
import org.junit.jupiter.api.Test;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;

import java.io.ByteArrayOutputStream;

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
  @CsvSource(delimiter = '|', value = {"f.csv|a", "f.jsonl|{\"a\":1}", "f.json|{\"a\":1}"})
  void namesTheLineOfABadByte(String name, String line) {
    byte[] latin = ((line + "\r\n").repeat(30_000) + "{\"a\":\"Ås\"}\n").getBytes(ISO_8859_1);

    assertThatThrownBy(() -> Reading.of(ONE, name, latin))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(name + ", line 30001: the byte 0xC5 is not valid UTF-8; set read.encoding");
  }

  @Test
  void decodesAsDeclaredUnlessTheFileIsMarkedAsUtf8() throws IOException {
    assertThat(Reading.of(ONE + ", read: {encoding: utf-16}", "f.csv", "a\nÅs".getBytes(UTF_16)).rows())
        .containsExactly(List.of("Ås"));
    assertThatThrownBy(() -> Reading.of(ONE + ", read: {encoding: latin1}", "f.csv", "\uFEFFa\nÅs"))
        .hasMessageContaining("marked as UTF-8");
  }

  @Test
  void readsANameWithoutExtensionAsTheDatasetsOtherFiles() throws IOException {
    assertThat(Reading.of(ONE + ", deliveries: ['in/*.jsonl.gz']", "stdin", "{\"a\":\"x\"}").rows()).containsExactly(List.of("x"));
    assertThat(Reading.of(ONE, "stdin", "a\nx").rows()).containsExactly(List.of("x"));
    assertThatThrownBy(() -> Reading.of(ONE, "f.xlsx", "")).hasMessageContaining("not supported by this release");
  }

  @ParameterizedTest
  @CsvSource({"inspections, 4", "access-log, 2"})
  void readsEveryFileOfTheExamples(String example, int files) throws IOException {
    Project project = ProjectFolder.read(Path.of(System.getProperty("sluice.root"), "examples", example), Map.of());
    List<Reading> readings = new ArrayList<>();
    for (Dataset dataset : project.datasets()) {
      for (Found found : Origins.list(project.directory(), dataset.deliveries().get(0), project.timeZone())) {
        readings.add(Reading.of(dataset, found.origin().name(), found.origin().open()));
      }
    }

    assertThat(readings).hasSize(files).allMatch(reading -> !reading.rows().isEmpty() && reading.rejects().isEmpty());
  }

  private static void gzip(String text, ByteArrayOutputStream out) throws IOException {
    try (OutputStream member = new GZIPOutputStream(out)) {
      member.write(text.getBytes(UTF_8));
    }
  }
}
