package dev.sluice.ingest.format;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.ingest.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RealFilesTest {
  private static final String SHAPES = "mode: append, columns: {shape: geometry}";

  @Test
  void agreesWithCsvSpectrum() throws IOException {
    List<Path> files = files("csv-spectrum/csvs");
    assertThat(files).hasSize(11);
    for (Path file : files) {
      String answer = "csv-spectrum/json/" + file.getFileName().toString().replace(".csv", ".json");
      JsonNode expected = new ObjectMapper().readTree(SharedData.path(answer).toFile());
      String columns =
          expected
              .get(0)
              .propertyStream()
              .map(field -> field.getKey() + ": text")
              .collect(joining(", "));

      assertThat(Reading.of("mode: append, columns: {" + columns + "}", file).rows())
          .as(file.toString())
          .isEqualTo(
              expected
                  .valueStream()
                  .map(row -> row.valueStream().map(JsonNode::asText).toList())
                  .toList());
    }
  }

  @Test
  void readsEveryValidGeoJsonFile() throws IOException {
    List<Path> files = files("geojson/valid");
    assertThat(files).hasSize(22);
    for (Path file : files) {
      JsonNode document = new ObjectMapper().readTree(file.toFile());
      Reading reading = Reading.of(SHAPES, file);

      assertThat(reading.rejects()).as(file.toString()).isEmpty();
      assertThat(reading.rows())
          .hasSize(document.has("features") ? document.get("features").size() : 1);
    }
  }

  @Test
  void readsTheInspectionsWithTheirBareQuotes() throws IOException {
    Reading reading =
        Reading.of("mode: append, columns: {navn: text}", SharedData.path("tilsyn/tilsyn.csv"));

    assertThat(reading.rows()).hasSize(9013);
    assertThat(reading.rows().get(reading.lines().indexOf(6703L)))
        .containsExactly("KulTUR cafe \"CaZaReZa\"");
  }

  @Test
  void readsThePostcodesAndMunicipalities() throws IOException {
    Reading postcodes =
        Reading.of(
            "mode: append, columns: {a: text, b: text, c: text, d: text, e: text}, read: {header: false, encoding: windows-1252}",
            SharedData.path("tilsyn/postnummer-2024.tsv"));
    Reading municipalities =
        Reading.of(
            "mode: append, columns: {kommunenavn: text, geometry: geometry}",
            SharedData.path("tilsyn/kommuner-2024.geojson"));

    assertThat(postcodes.rows()).hasSize(5146).anyMatch(row -> row.contains("TROMSØ"));
    assertThat(municipalities.rows())
        .hasSize(357)
        .filteredOn(row -> row.get(1).contains("MultiPolygon"))
        .hasSize(206);
  }

  @Test
  void readsTheNasaLog() throws IOException {
    Reading reading =
        Reading.of(
            "mode: append, columns: {bytes: bigint}, read: {pattern: common, encoding: latin1}",
            SharedData.path("nasa/jul95-first200k.log.gz"));

    assertThat(reading.rows()).hasSize(200_000);
    assertThat(
            reading.rows().stream()
                .map(row -> row.get(0))
                .filter(cell -> !cell.equals(Reading.NULL))
                .mapToLong(Long::parseLong)
                .sum())
        .isEqualTo(4_878_447_174L);
  }

  private static List<Path> files(String folder) throws IOException {
    try (Stream<Path> files = Files.list(SharedData.path(folder))) {
      return files.sorted().toList();
    }
  }
}
