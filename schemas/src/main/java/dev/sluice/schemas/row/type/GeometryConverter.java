package dev.sluice.schemas.row.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.ByteWriter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryComponentFilter;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.io.ByteOrderValues;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;
import org.locationtech.jts.io.WKBWriter;
import org.locationtech.jts.io.WKTReader;
import org.locationtech.jts.util.AssertionFailedException;

/** Converts GeoJSON, WKT and hex WKB to a geometry in WGS 84. */
final class GeometryConverter implements Converter {
  private static final Pattern HEX = Pattern.compile("(?:\\\\x|0x)?(\\p{XDigit}++)");
  private static final Pattern SRID = Pattern.compile("(?i)SRID=(\\d{1,9}) *; *");
  private static final Pattern MEASURED = Pattern.compile("(?i)M\\s*+(?:\\(|EMPTY)");
  private static final Pattern EMPTY = Pattern.compile("(?i)[a-z]++(?: ++Z)? ++EMPTY");

  private final boolean postgis;

  GeometryConverter(boolean postgis) {
    this.postgis = postgis;
  }

  @Override
  public void convert(byte[] in, int from, int to, ByteWriter out) {
    Geometry geometry = read(new String(in, from, to - from, UTF_8).strip());
    geometry.apply((GeometryComponentFilter) GeometryConverter::checkRing);
    Projection.toWgs84(geometry);
    byte[] wkb =
        new WKBWriter(dimensions(geometry), ByteOrderValues.LITTLE_ENDIAN, postgis).write(geometry);
    if (postgis) {
      out.put(WKBWriter.toHex(wkb));
    } else {
      ByteaConverter.write(wkb, out);
    }
  }

  private static Geometry read(String text) {
    try {
      if (text.startsWith("{")) {
        return GeoJson.read(text);
      }
      Matcher hex = HEX.matcher(text);
      if (hex.matches()) {
        byte[] wkb = ByteaConverter.fromHex(hex.group(1));
        WkbCheck.check(wkb);
        return new WKBReader().read(wkb);
      }
      return readWkt(text);
    } catch (ParseException | AssertionFailedException e) {
      throw new BadValueException("it is not GeoJSON, WKT or hex WKB");
    } catch (IllegalArgumentException e) {
      String cause = String.valueOf(e.getMessage());
      throw new BadValueException(
          cause.contains("closed")
              ? GeometryLimits.OPEN_RING
              : "it is no valid geometry: " + cause);
    }
  }

  private static Geometry readWkt(String text) throws ParseException {
    String wkt = text;
    int code = 0;
    Matcher srid = SRID.matcher(text);
    if (srid.lookingAt()) {
      code = Integer.parseInt(srid.group(1));
      wkt = text.substring(srid.end());
    }
    if (MEASURED.matcher(wkt).find()) {
      throw new BadValueException(GeometryLimits.MEASURED);
    }
    // JTS stops at the end of the first geometry, and would ignore whatever follows it.
    if (endOfBrackets(wkt) != wkt.length() && !EMPTY.matcher(wkt).matches()) {
      throw new ParseException("Not one geometry");
    }
    Geometry geometry = new WKTReader().read(wkt);
    geometry.setSRID(code);
    return geometry;
  }

  private static int endOfBrackets(String wkt) {
    int depth = 0;
    for (int i = 0; i < wkt.length(); i++) {
      if (wkt.charAt(i) == '(') {
        GeometryLimits.checkDepth(++depth);
      } else if (wkt.charAt(i) == ')' && --depth == 0) {
        return i + 1;
      }
    }
    return -1;
  }

  private static void checkRing(Geometry part) {
    if (part instanceof LinearRing ring && !ring.isEmpty() && ring.getNumPoints() < 4) {
      throw new BadValueException(GeometryLimits.SHORT_RING);
    }
  }

  private static int dimensions(Geometry geometry) {
    Coordinate[] positions = geometry.getCoordinates();
    boolean hasZ = positions.length > 0 && !Double.isNaN(positions[0].getZ());
    for (Coordinate position : positions) {
      // Longitudes go on past 180 in shapes that cross the antimeridian.
      if (!(Math.abs(position.x) <= 360 && Math.abs(position.y) <= 90)
          || Double.isInfinite(position.getZ())) {
        throw new BadValueException(
            "the position %s %s is no longitude and latitude in WGS 84; name its system under 'read.crs', or as in SRID=25833;POINT(1 2)"
                .formatted(position.x, position.y));
      }
      if (hasZ == Double.isNaN(position.getZ())) {
        throw new BadValueException("only some of its positions have a height");
      }
    }
    return hasZ ? 3 : 2;
  }
}
