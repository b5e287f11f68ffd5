package dev.sluice.schemas.project;

import dev.sluice.schemas.project.ColumnType.Kind;
import java.util.List;
import java.util.UUID;

/** Decides which changes of type keep every value. */
public final class Widening {
  private static final int INTEGER_DIGITS = 10;
  private static final int BIGINT_DIGITS = 19;

  private Widening() {}

  public static boolean keepsValues(ColumnType from, ColumnType to) {
    if (from.equals(to)) {
      return true;
    }
    Kind target = to.kind();
    return switch (from.kind()) {
      case INTEGER ->
          target == Kind.BIGINT || target == Kind.DOUBLE_PRECISION || holds(to, INTEGER_DIGITS, 0);
      case BIGINT -> holds(to, BIGINT_DIGITS, 0);
      case NUMERIC ->
          from.precision() == 0
              ? target == Kind.TEXT
              : holds(to, from.precision() - from.scale(), from.scale());
      case REAL -> target == Kind.DOUBLE_PRECISION || target == Kind.TEXT;
      case DATE -> target == Kind.TIMESTAMP || target == Kind.TIMESTAMPTZ || target == Kind.TEXT;
      case TIMESTAMP -> target == Kind.TIMESTAMPTZ || target == Kind.TEXT;
      case BOOLEAN, DOUBLE_PRECISION, TIME, TIMESTAMPTZ, UUID -> target == Kind.TEXT;
      case VERBATIM -> target == Kind.TEXT || printsAlike(from, to);
      case TEXT, JSONB, BYTEA, GEOMETRY -> false;
    };
  }

  /** Tells whether a type holds every number with so many digits before and after the point. */
  private static boolean holds(ColumnType type, int before, int after) {
    if (type.kind() != Kind.NUMERIC) {
      return type.kind() == Kind.TEXT;
    }
    return type.precision() == 0
        || (type.scale() >= after && type.precision() - type.scale() >= before);
  }

  /**
   * Tells whether both are arrays, and the second takes the first's text and prints it the same.
   */
  private static boolean printsAlike(ColumnType from, ColumnType to) {
    List<String> numbers = List.of("integer[]", "bigint[]", "numeric[]");
    return (from.element().isPresent()
            && to.name().equals("text[]")
            && !from.name().equals("box[]"))
        || (numbers.contains(from.name())
            && numbers.indexOf(from.name()) < numbers.indexOf(to.name()));
  }
}
