package dev.sluice.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.sluice.ingest.Damage;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.row.RawRowReader;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class FuzzTest {
  private static final ObjectMapper JACKSON =
      JsonMapper.builder().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).build();

  @Test
  void anEventIsRejectedOrHasTheTextThatJacksonFinds() throws IOException {
    EventSplitter splitter =
        new EventSplitter(
            Reading.dataset("mode: mutation, mutation_key: k, columns: {k: text, v: text}"),
            ZoneOffset.UTC);
    String event =
        "{\"op\": \"mutate\", \"time\": \"2024-01-01\", \"id\": 7, \"data\": {\"k\": \"a\\n\\u00e9\", \"x\": [1.5, {}], \"v\": \"b\"}}";
    Damage.fuzz(
        5000,
        List.of(
            event, "[" + event + ",\n" + event + "]", "{\"k\": \"a\", \"v\": \"\\\"\"}\n" + event),
        body -> {
          List<byte[]> events = new ArrayList<>();
          try {
            EventFraming.split(
                new ByteArrayInputStream(body.getBytes(UTF_8)), (line, bytes) -> events.add(bytes));
          } catch (RefusedException e) {
            return false;
          }
          for (byte[] bytes : events) {
            RawRowWriter out = new RawRowWriter();
            splitter.write(splitter.read(bytes), 1, out);
            RawRowReader row = new RawRowReader(out.drain());
            assertThat(row.next()).isTrue();
            if (row.unreadable().isEmpty()) {
              JsonNode tree = JACKSON.readTree(new String(bytes, UTF_8));
              JsonNode value = (tree.has("op") ? tree.path("data") : tree).path("v");
              if (value.isTextual()) {
                assertThat(row.text(splitter.layout().columnCells().get(1)))
                    .isEqualTo(value.asText());
              }
            }
          }
          return true;
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "xl/worksheets/sheet1.xml",
        "xl/sharedStrings.xml",
        "xl/styles.xml",
        "xl/workbook.xml",
        "xl/_rels/workbook.xml.rels"
      })
  void aWorkbookWithADamagedPartIsReadOrRefused(String part, @TempDir Path folder)
      throws IOException {
    Dataset dataset = Reading.dataset("mode: append, columns: {a: text, b: text}");
    Map<String, String> parts = workbook(folder.resolve("f.xlsx"));
    Damage.fuzz(
        100,
        List.of(parts.get(part)),
        text -> {
          parts.put(part, text);
          ByteArrayOutputStream file = new ByteArrayOutputStream();
          try (ZipOutputStream zip = new ZipOutputStream(file)) {
            for (var entry : parts.entrySet()) {
              zip.putNextEntry(new ZipEntry(entry.getKey()));
              zip.write(entry.getValue().getBytes(UTF_8));
            }
          }
          try {
            Reading.of(dataset, "f.xlsx", new ByteArrayInputStream(file.toByteArray()));
            return true;
          } catch (RefusedException e) {
            assertThat(e).hasMessageContaining("f.xlsx");
            return false;
          }
        });
  }

  private static Map<String, String> workbook(Path path) throws IOException {
    try (OutputStream file = Files.newOutputStream(path);
        var book = new org.dhatim.fastexcel.Workbook(file, "test", "1.0")) {
      Worksheet sheet = book.newWorksheet("Data");
      sheet.value(0, 0, "a");
      sheet.value(0, 1, "b");
      sheet.value(1, 0, 1.5);
      sheet.value(1, 1, LocalDate.of(2024, 2, 29));
      sheet.style(1, 1).format("yyyy-mm-dd").set();
      sheet.value(2, 0, true);
    }
    Map<String, String> parts = new LinkedHashMap<>();
    try (ZipFile zip = new ZipFile(path.toFile())) {
      for (ZipEntry entry : zip.stream().toList()) {
        parts.put(entry.getName(), new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
      }
    }
    return parts;
  }
}
