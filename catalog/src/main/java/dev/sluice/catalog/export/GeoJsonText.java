package dev.sluice.catalog.export;

import static java.util.stream.Collectors.joining;

import dev.sluice.schemas.row.type.Projection;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryCollection;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.geom.Polygon;

/** Spells geometries as GeoJSON with every digit. The writer of JTS rounds them. */
final class GeoJsonText {
  private GeoJsonText() {}

  static String of(Geometry geometry) {
    String type = geometry.getGeometryType();
    String content =
        type.equals(Geometry.TYPENAME_GEOMETRYCOLLECTION)
            ? "\"geometries\":" + array(parts(geometry).map(GeoJsonText::of))
            : "\"coordinates\":" + coordinates(geometry);
    // A mart may have moved its shapes to another system.
    int srid = geometry.getSRID();
    String crs =
        srid == 0 || srid == Projection.WGS_84 ? "" : ",\"crs\":" + Projection.member(srid);
    return "{\"type\":\"" + type + "\"," + content + crs + "}";
  }

  private static String coordinates(Geometry geometry) {
    if (geometry instanceof GeometryCollection) {
      return array(parts(geometry).map(GeoJsonText::coordinates));
    }
    if (geometry.isEmpty()) {
      return "[]";
    }
    if (geometry instanceof Polygon polygon) {
      return array(
          Stream.concat(
                  Stream.of(polygon.getExteriorRing()),
                  IntStream.range(0, polygon.getNumInteriorRing())
                      .mapToObj(polygon::getInteriorRingN))
              .map(GeoJsonText::coordinates));
    }
    return geometry instanceof Point
        ? position(geometry.getCoordinate())
        : array(Arrays.stream(geometry.getCoordinates()).map(GeoJsonText::position));
  }

  private static String position(Coordinate at) {
    return "[" + at.x + "," + at.y + (Double.isNaN(at.getZ()) ? "" : "," + at.getZ()) + "]";
  }

  private static Stream<Geometry> parts(Geometry collection) {
    return IntStream.range(0, collection.getNumGeometries()).mapToObj(collection::getGeometryN);
  }

  private static String array(Stream<String> items) {
    return items.collect(joining(",", "[", "]"));
  }
}
