package dev.sluice.schemas.row.type;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.geom.Polygon;

/** Reads a GeoJSON geometry strictly, and says what is wrong with a bad one. */
final class GeoJson {
  private static final GeometryFactory SHAPES = new GeometryFactory();
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

  private GeoJson() {}

  static Geometry read(String text) {
    try {
      JsonNode node = JSON.readTree(text);
      Geometry geometry = geometry(node, 1);
      geometry.setSRID(srid(node));
      return geometry;
    } catch (JsonProcessingException e) {
      throw JsonbConverter.notJson(e);
    }
  }

  private static Geometry geometry(JsonNode node, int depth) {
    GeometryLimits.checkDepth(depth);

    checkBox(node.path("bbox"));
    JsonNode coordinates = node.path("coordinates");
    String type = node.path("type").asText("");
    return switch (type) {
      case "Point" -> point(coordinates);
      case "LineString" -> line(coordinates);
      case "Polygon" -> polygon(coordinates);
      case "MultiPoint" -> SHAPES.createMultiPointFromCoords(positions(coordinates));
      case "MultiLineString" ->
          SHAPES.createMultiLineString(
              elements(coordinates).map(GeoJson::line).toArray(LineString[]::new));
      case "MultiPolygon" ->
          SHAPES.createMultiPolygon(
              elements(coordinates).map(GeoJson::polygon).toArray(Polygon[]::new));
      case "GeometryCollection" -> {
        require(node.path("geometries").isArray(), "its 'geometries' are missing or no array");
        yield SHAPES.createGeometryCollection(
            node.path("geometries")
                .valueStream()
                .map(part -> geometry(part, depth + 1))
                .toArray(Geometry[]::new));
      }
      case "" -> throw new BadValueException("a geometry is missing, or has no 'type'");
      default -> throw new BadValueException(Excerpt.of(type) + " is no type of GeoJSON geometry");
    };
  }

  private static Point point(JsonNode node) {
    return node.isArray() && node.isEmpty()
        ? SHAPES.createPoint()
        : SHAPES.createPoint(position(node));
  }

  private static LineString line(JsonNode node) {
    Coordinate[] positions = positions(node);
    require(positions.length != 1, "a line has only one position");
    return SHAPES.createLineString(positions);
  }

  private static Polygon polygon(JsonNode node) {
    LinearRing[] rings = elements(node).map(GeoJson::ring).toArray(LinearRing[]::new);
    return rings.length == 0
        ? SHAPES.createPolygon()
        : SHAPES.createPolygon(rings[0], Arrays.copyOfRange(rings, 1, rings.length));
  }

  private static LinearRing ring(JsonNode node) {
    Coordinate[] positions = positions(node);
    require(positions.length >= 4, GeometryLimits.SHORT_RING);
    return SHAPES.createLinearRing(positions);
  }

  private static Coordinate[] positions(JsonNode node) {
    return elements(node).map(GeoJson::position).toArray(Coordinate[]::new);
  }

  private static Coordinate position(JsonNode node) {
    require(
        elements(node).allMatch(JsonNode::isNumber) && node.size() >= 2,
        "a position is not two or three numbers");
    require(node.size() <= 3, GeometryLimits.MEASURED);
    return new Coordinate(
        node.get(0).doubleValue(), node.get(1).doubleValue(), node.path(2).asDouble(Double.NaN));
  }

  private static Stream<JsonNode> elements(JsonNode node) {
    require(node.isArray(), "its 'coordinates' are missing, or not nested as its type needs");
    return node.valueStream();
  }

  private static int srid(JsonNode geometry) {
    List<Integer> codes =
        geometry.findValues("crs").stream()
            .filter(crs -> !crs.isNull())
            .map(Projection::name)
            .map(
                name ->
                    Projection.code(name).orElseThrow(() -> Projection.unknown(Excerpt.of(name))))
            .distinct()
            .toList();
    require(codes.size() < 2, "its parts name different systems under 'crs'");
    return codes.isEmpty() ? 0 : codes.get(0);
  }

  private static void checkBox(JsonNode box) {
    require(
        box.isMissingNode()
            || box.isNull()
            || (box.isArray()
                && (box.size() == 4 || box.size() == 6)
                && box.valueStream().allMatch(JsonNode::isNumber)),
        "its 'bbox' is not four or six numbers");
  }

  private static void require(boolean condition, String reason) {
    if (!condition) {
      throw new BadValueException(reason);
    }
  }
}
