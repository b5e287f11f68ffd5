package dev.sluice.web.map;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryComponentFilter;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.simplify.TopologyPreservingSimplifier;

/** A simplified geometry, in pairs of latitude and longitude, as the map's script draws it. */
record Outline(List<List<double[]>> rings, List<List<double[]>> lines, List<double[]> points) {
  /** What is left out is about a quarter of a pixel when the whole map fills a screen. */
  private static final double SHARE_OF_MAP = 1 / 4000d;

  /** A small shape is only seen from close by, and so keeps finer detail. */
  private static final double SHARE_OF_SHAPE = 1 / 100d;

  /** Five decimals of a degree are about a metre. */
  private static final double STEPS_PER_DEGREE = 1e5;

  static Outline of(Geometry geometry, Envelope map) {
    double tolerance =
        Math.min(
            map.getDiameter() * SHARE_OF_MAP,
            geometry.getEnvelopeInternal().getDiameter() * SHARE_OF_SHAPE);
    Outline outline = new Outline(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    TopologyPreservingSimplifier.simplify(geometry, tolerance)
        .apply((GeometryComponentFilter) outline::add);
    return outline;
  }

  private void add(Geometry part) {
    if (part instanceof LinearRing) {
      rings.add(pairs(part));
    } else if (part instanceof LineString) {
      lines.add(pairs(part));
    } else if (part instanceof Point) {
      points.addAll(pairs(part));
    }
  }

  private static List<double[]> pairs(Geometry part) {
    return Arrays.stream(part.getCoordinates()).map(Outline::pair).toList();
  }

  private static double[] pair(Coordinate place) {
    return new double[] {
      Math.round(place.y * STEPS_PER_DEGREE) / STEPS_PER_DEGREE,
      Math.round(place.x * STEPS_PER_DEGREE) / STEPS_PER_DEGREE
    };
  }
}
