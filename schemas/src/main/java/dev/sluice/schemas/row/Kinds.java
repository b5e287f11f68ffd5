package dev.sluice.schemas.row;

import dev.sluice.schemas.project.ColumnType.Kind;

/** The families of types that settings apply to. */
public final class Kinds {
  private Kinds() {}

  public static boolean isNumber(Kind kind) {
    return kind == Kind.INTEGER
        || kind == Kind.BIGINT
        || kind == Kind.NUMERIC
        || kind == Kind.REAL
        || kind == Kind.DOUBLE_PRECISION;
  }

  static boolean isDated(Kind kind) {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
  }

  static boolean isTemporal(Kind kind) {
    return isDated(kind) || kind == Kind.TIME;
  }

  /** Tells whether an empty cell is a value, as an empty bit string is. */
  static boolean mayBeEmpty(Kind kind) {
    return kind == Kind.TEXT || kind == Kind.VERBATIM;
  }
}
