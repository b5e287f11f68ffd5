package dev.sluice.schemas.row.type;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.locationtech.jts.geom.CoordinateSequence;
import org.locationtech.jts.geom.CoordinateSequenceFilter;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.proj4j.CRSFactory;
import org.locationtech.proj4j.CoordinateReferenceSystem;
import org.locationtech.proj4j.CoordinateTransform;
import org.locationtech.proj4j.CoordinateTransformFactory;
import org.locationtech.proj4j.Proj4jException;
import org.locationtech.proj4j.ProjCoordinate;

/** Moves geometries from a coordinate reference system of the EPSG registry to WGS 84. */
public final class Projection {
  public static final int WGS_84 = 4326;

  private static final int MAX_NAME_CHARS = 100;
  private static final Pattern DEGREES = Pattern.compile("(?i)(.*[:/])?(CRS:?84|WGS ?84)");
  private static final Pattern CODE =
      Pattern.compile("(?i)(?:.*EPSG.*[:/])?(\\d{4,6})(?:/[a-z0-9]*/?)?");

  /** A look-up reads through the whole registry, so failures are remembered too. */
  private static final Map<Integer, Optional<CoordinateReferenceSystem>> SYSTEMS =
      new ConcurrentHashMap<>();

  private Projection() {}

  /** Returns the EPSG code in a name, URN or URL, if the registry has that system. */
  public static Optional<Integer> code(String name) {
    if (name.length() > MAX_NAME_CHARS) {
      return Optional.empty();
    }
    if (DEGREES.matcher(name).matches()) {
      return Optional.of(WGS_84);
    }
    Matcher code = CODE.matcher(name);
    return code.matches()
        ? Optional.of(Integer.parseInt(code.group(1))).filter(Projection::isKnown)
        : Optional.empty();
  }

  /** Returns the name in a GeoJSON {@code crs} member, in any of its forms. */
  public static String name(JsonNode crs) {
    return Stream.of(
            crs.at("/properties/name"), crs.at("/properties/code"), crs.at("/properties/href"), crs)
        .filter(JsonNode::isValueNode)
        .map(JsonNode::asText)
        .findFirst()
        .orElseGet(crs::toString);
  }

  /** Returns the value of a GeoJSON {@code crs} member. */
  public static String member(int code) {
    return "{\"type\":\"name\",\"properties\":{\"name\":\"EPSG:" + code + "\"}}";
  }

  /** Moves a geometry in place from the system of its SRID. The SRID 0 names no system. */
  static void toWgs84(Geometry geometry) {
    int srid = geometry.getSRID();
    geometry.setSRID(WGS_84);
    if (srid == 0 || srid == WGS_84) {
      return;
    }
    int code = code(Integer.toString(srid)).orElseThrow(() -> unknown("SRID " + srid));
    CoordinateTransform transform =
        new CoordinateTransformFactory()
            .createTransform(system(code).orElseThrow(), system(WGS_84).orElseThrow());
    try {
      geometry.apply(new Mover(transform));
    } catch (Proj4jException | IllegalStateException e) {
      throw new BadValueException("it lies outside the area of EPSG:" + srid);
    }
  }

  static BadValueException unknown(String name) {
    return new BadValueException(
        "it is in " + name + ", which is no known EPSG system; reproject it to WGS 84 (EPSG:4326)");
  }

  private static boolean isKnown(int code) {
    return code == WGS_84 || system(code).isPresent();
  }

  private static Optional<CoordinateReferenceSystem> system(int code) {
    return SYSTEMS.computeIfAbsent(
        code,
        unused -> {
          try {
            return Optional.of(new CRSFactory().createFromName("EPSG:" + code));
          } catch (Proj4jException | IllegalStateException e) {
            return Optional.empty();
          }
        });
  }

  /** Takes x as the easting or longitude, as GeoJSON and PostGIS do. Heights stay as they are. */
  private record Mover(CoordinateTransform transform) implements CoordinateSequenceFilter {
    @Override
    public void filter(CoordinateSequence positions, int i) {
      ProjCoordinate moved =
          transform.transform(
              new ProjCoordinate(positions.getX(i), positions.getY(i)), new ProjCoordinate());
      positions.setOrdinate(i, CoordinateSequence.X, moved.x);
      positions.setOrdinate(i, CoordinateSequence.Y, moved.y);
    }

    @Override
    public boolean isDone() {
      return false;
    }

    @Override
    public boolean isGeometryChanged() {
      return true;
    }
  }
}
