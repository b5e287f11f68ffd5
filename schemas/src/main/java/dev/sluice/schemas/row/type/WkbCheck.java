package dev.sluice.schemas.row.type;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.locationtech.jts.io.WKBConstants;

/**
 * Refuses the WKB that JTS would mend or shorten without a word: open rings, measures, bytes left
 * over.
 */
final class WkbCheck {
  private static final int Z_FLAG = 0x8000_0000;
  private static final int M_FLAG = 0x4000_0000;
  private static final int SRID_FLAG = 0x2000_0000;

  private WkbCheck() {}

  static void check(byte[] wkb) {
    ByteBuffer in = ByteBuffer.wrap(wkb);
    try {
      geometry(in, 1);
    } catch (BufferUnderflowException e) {
      throw malformed();
    }
    if (in.hasRemaining()) {
      throw malformed();
    }
  }

  private static void geometry(ByteBuffer in, int depth) {
    GeometryLimits.checkDepth(depth);
    int order = in.get();
    int header =
        in.order(order == WKBConstants.wkbNDR ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN)
            .getInt();
    // PostGIS marks dimensions with flags, and ISO with thousands: 1 for Z, 2 for M, 3 for both.
    int code = header & ~(Z_FLAG | M_FLAG | SRID_FLAG);
    if ((order & ~1) != 0 || code >= 4000) {
      throw malformed();
    }
    if ((header & M_FLAG) != 0 || code >= 2000) {
      throw new BadValueException(GeometryLimits.MEASURED);
    }
    if ((header & SRID_FLAG) != 0) {
      in.getInt(); // JTS reads the SRID.
    }
    int dimensions = (header & Z_FLAG) != 0 || code >= 1000 ? 3 : 2;
    int type = code % 1000;
    if (type == WKBConstants.wkbPoint) {
      double[] point = position(in, dimensions);
      if (Double.isNaN(point[0]) != Double.isNaN(point[1])) {
        throw malformed();
      }
    } else if (type == WKBConstants.wkbLineString) {
      line(in, dimensions, false);
    } else if (type == WKBConstants.wkbPolygon) {
      for (int rings = count(in); rings > 0; rings--) {
        line(in, dimensions, true);
      }
    } else if (type >= WKBConstants.wkbMultiPoint && type <= WKBConstants.wkbGeometryCollection) {
      for (int parts = count(in); parts > 0; parts--) {
        geometry(in, depth + 1);
      }
    } else {
      throw malformed();
    }
  }

  private static void line(ByteBuffer in, int dimensions, boolean ring) {
    int count = count(in);
    if (count == 0) {
      return;
    }
    if (count < (ring ? 4 : 2)) {
      throw new BadValueException(
          ring ? GeometryLimits.SHORT_RING : "a line has only one position");
    }
    double[] first = position(in, dimensions);
    double[] last = first;
    for (int i = 1; i < count; i++) {
      last = position(in, dimensions);
    }
    if (ring && (first[0] != last[0] || first[1] != last[1])) {
      throw new BadValueException(GeometryLimits.OPEN_RING);
    }
  }

  private static double[] position(ByteBuffer in, int dimensions) {
    double[] position = new double[dimensions];
    Arrays.setAll(position, i -> in.getDouble());
    return position;
  }

  private static int count(ByteBuffer in) {
    int count = in.getInt();
    if (count < 0) {
      throw malformed();
    }
    return count;
  }

  private static BadValueException malformed() {
    return new BadValueException("it is not the WKB of one point, line, polygon or collection");
  }
}
