package dev.sluice.schemas.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.row.type.Conversion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.WKBReader;

class GeometryTest {
  private static final String ONE_TWO = "000000000000F03F0000000000000040";
  private static final String THREE = "0000000000000840";

  private final OneColumn postgis = new OneColumn("geometry").postgis();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "POINT(1 2)",
        "SRID=4326;point (1 2)",
        "{\"type\":\"Point\",\"coordinates\":[1,2]}",
        "{\"type\":\"Point\",\"coordinates\":[1,2],\"crs\":{\"type\":\"name\",\"properties\":{\"name\":\"urn:ogc:def:crs:OGC:1.3:CRS84\"}}}",
        "00000000013FF00000000000004000000000000000",
        "\\x0101000020E6100000" + ONE_TWO
      })
  void readsEverySpellingOfAPointAlike(String cell) {
    assertThat(postgis.read(cell)).isEqualTo("0101000020E6100000" + ONE_TWO);
    assertThat(new OneColumn("geometry").read(cell))
        .isEqualTo("\\\\x0101000000" + ONE_TWO.toLowerCase(Locale.ROOT));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "POINT Z (1 2 3)",
        "POINT(1 2 3)",
        "{\"type\":\"Point\",\"coordinates\":[1,2,3]}",
        "01E9030000" + ONE_TWO + THREE
      })
  void keepsHeights(String cell) {
    assertThat(postgis.read(cell)).isEqualTo("01010000A0E6100000" + ONE_TWO + THREE);
  }

  @Test
  void writesCollectionsAndEmptyShapesAsPostgisDoes() {
    assertThat(postgis.read("MULTIPOINT(1 2)"))
        .isEqualTo("0104000020E6100000010000000101000000" + ONE_TWO);
    assertThat(postgis.read("POLYGON EMPTY")).isEqualTo("0103000020E610000000000000");
    assertThat(postgis.read("POINT EMPTY"))
        .isEqualTo("0101000020E6100000000000000000F87F000000000000F87F");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SRID=99999;POINT(1 2) | SRID 99999",
        "01010000209F860100" + ONE_TWO + " | SRID 99999",
        "{\"type\":\"Point\",\"coordinates\":[1,2],\"crs\":{\"properties\":{\"name\":\"ESRI:102100\"}}} | ESRI:102100",
        "POINT(797494 5827326) | no longitude and latitude",
        "POINT(NaN 1) | no longitude and latitude",
        "POINT M (1 2 3) | measure",
        "0101000040" + ONE_TWO + THREE + " | measure",
        "{\"type\":\"Point\",\"coordinates\":[1,2,3,4]} | measure",
        "{\"type\":\"LineString\",\"coordinates\":[[1,2,3],[1,2]]} | only some",
        "POINT(1 2, 3 4) | not GeoJSON, WKT or hex WKB",
        "LINESTRING(1 2, 3 4 5) | only some",
        "LINESTRING(1 2 3, 3 4) | only some",
        "POINT(1 2) POINT(3 4) | not GeoJSON, WKT or hex WKB",
        "0101000000" + ONE_TWO + "00 | not the WKB",
        "0102000000FFFFFF7F | not the WKB",
        "01030000000100000004000000"
            + ONE_TWO
            + ONE_TWO
            + ONE_TWO
            + THREE
            + THREE
            + " | does not end where it starts",
        "POLYGON((0 0, 1 0, 1 1, 0 1)) | does not end where it starts",
        "POLYGON((0 0, 1 0, 0 0)) | fewer than four"
      })
  void rejectsWhatWouldBeAlteredOrMisplaced(String cell, String reason) {
    assertThat(postgis.read(cell)).startsWith("TYPE").contains(reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GEOMETRYCOLLECTION(MULTIPOINT(1 2,3 4),POLYGON((0 0,1 0,1 1,0 0),EMPTY),LINESTRING(1 2,3 4))",
        "MULTIPOLYGON Z(((0 0 1,1 0 1,1 1 1,0 0 1)),EMPTY)",
        "{\"type\":\"MultiPolygon\",\"coordinates\":[[[[0,0],[1,0],[1,1],[0,0]]],[]]}",
        "0107000000020000000101000000" + ONE_TWO + "010200000002000000" + ONE_TWO + ONE_TWO
      })
  void rejectsDamagedShapesOrWritesWhatItCanReadBack(String shape) {
    Random random = new Random(3);
    String typos = "0123478F()[], .-";
    for (int i = 0; i < 1500; i++) {
      StringBuilder damaged = new StringBuilder(shape);
      int at = random.nextInt(shape.length());
      damaged.replace(
          at, at + random.nextInt(3), "" + typos.charAt(random.nextInt(typos.length())));
      String result = postgis.read(damaged.toString());
      if (!result.startsWith("TYPE: ")) {
        assertThat(postgis.read(result)).as("%s", damaged).isEqualTo(result);
      }
    }
  }

  @Test
  void refusesDeepNesting() {
    assertThat(postgis.read("GEOMETRYCOLLECTION(".repeat(50_000))).contains("levels deep");
    assertThat(postgis.read("010700000001000000".repeat(50_000))).contains("levels deep");
  }

  @Test
  void agreesWithTheConformanceCases() throws IOException {
    Path cases = Path.of(System.getProperty("sluice.root"), "../shared/data/geojson");
    assumeTrue(Files.isDirectory(cases) || System.getenv("CI") != null);

    assertThat(verdicts(cases.resolve("valid"), ""))
        .hasSizeGreaterThan(20)
        .allMatch(verdict -> verdict.startsWith("01"));
    assertThat(verdicts(cases.resolve("invalid_structure"), "invalid_geometry_"))
        .hasSize(16)
        .allMatch(verdict -> verdict.startsWith("TYPE"));
    // The two that load differ only in winding order, which RFC 7946 tells readers to accept.
    assertThat(verdicts(cases.resolve("invalid_geometries"), ""))
        .filteredOn(verdict -> verdict.startsWith("TYPE"))
        .hasSize(3);
    assertThat(verdicts(cases.resolve("problematic_geometries"), ""))
        .filteredOn(verdict -> verdict.startsWith("TYPE"))
        .singleElement()
        .asString()
        .contains("measure");
  }

  private List<String> verdicts(Path folder, String prefix) throws IOException {
    List<String> verdicts = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file :
          files.filter(path -> path.getFileName().toString().startsWith(prefix)).toList()) {
        JsonNode root = new ObjectMapper().readTree(file.toFile());
        List<JsonNode> geometries =
            root.path("type").asText().startsWith("Feature")
                ? root.findValues("geometry")
                : List.of(root);
        geometries.stream()
            .filter(node -> !node.isNull())
            .forEach(node -> verdicts.add(postgis.readJson(node.toString())));
      }
    }
    return verdicts;
  }

  /** The origins of these grids, and a point that Web Mercator's formula gives. */
  @ParameterizedTest
  @CsvSource({
    "25833, 500000 0, 15, 0",
    "28992, 155000 463000, 5.38720621, 52.15517440",
    "3857, 1113194.9079 8399737.8898, 10, 60",
    "4258, 10 60, 10, 60"
  })
  void reprojectsToWgs84(int srid, String position, double longitude, double latitude)
      throws Exception {
    ByteWriter out = new ByteWriter();
    byte[] text = "SRID=%d;POINT(%s)".formatted(srid, position).getBytes(UTF_8);
    new Conversion(
            ColumnType.parse("geometry"),
            Optional.empty(),
            ZoneOffset.UTC,
            false,
            true,
            false,
            1000)
        .converter()
        .convert(text, 0, text.length, out);
    Geometry point = new WKBReader().read(WKBReader.hexToBytes(new String(out.toArray(), UTF_8)));

    assertThat(point.getSRID()).isEqualTo(4326);
    assertThat(point.getCoordinate().distance(new Coordinate(longitude, latitude)))
        .isLessThan(1e-5);
  }
}
