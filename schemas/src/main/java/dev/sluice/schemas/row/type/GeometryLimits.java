package dev.sluice.schemas.row.type;

/** What holds for a geometry however it is spelled. */
final class GeometryLimits {

  static final String MEASURED =
      "it has a measure (M), and Sluice keeps only longitude, latitude and height";
  static final String OPEN_RING = "a ring does not end where it starts";
  static final String SHORT_RING = "a ring has fewer than four positions";

  private static final int MAX_DEPTH = 32;

  private GeometryLimits() {}

  static void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw new BadValueException("it is nested more than " + MAX_DEPTH + " levels deep");
    }
  }
}
