package dev.sluice.schemas.row.type;

import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.row.time.Zone;
import java.time.ZoneId;
import java.util.Optional;
import java.util.UUID;

/**
 * All that decides how a column's cells are converted.
 *
 * @param pointIsDecimal whether the project names the decimal sign, so that a comma groups digits
 * @param key whether values that Postgres holds equal must have one spelling, as 1.50 and 1.5
 * @param maxBytes the size past which a value need not be completed
 */
public record Conversion(
    ColumnType type,
    Optional<String> format,
    ZoneId zone,
    boolean pointIsDecimal,
    boolean postgis,
    boolean key,
    int maxBytes) {

  /** Throws {@link IllegalArgumentException} with the reason if the format is bad. */
  public Converter converter() {
    return switch (type.kind()) {
      case TEXT, VERBATIM -> CopyText::escape;
      case BOOLEAN -> new BooleanConverter();
      case INTEGER -> new IntegerConverter(Integer.MAX_VALUE, pointIsDecimal);
      case BIGINT -> new IntegerConverter(Long.MAX_VALUE, pointIsDecimal);
      case NUMERIC -> new NumericConverter(type, pointIsDecimal, key);
      case REAL -> new FloatConverter(FloatWidth.REAL, pointIsDecimal, key);
      case DOUBLE_PRECISION -> new FloatConverter(FloatWidth.DOUBLE, pointIsDecimal, key);
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ ->
          new TimeConverter(type.kind(), format, Zone.of(zone));
      case UUID -> new UuidConverter();
      case JSONB -> new JsonbConverter(key, maxBytes);
      case BYTEA -> new ByteaConverter();
      case GEOMETRY -> new GeometryConverter(postgis);
    };
  }

  /** Returns a converter that makes {@code jsonb} strings of its cells. */
  public static Converter jsonStrings() {
    return JsonbConverter::convertString;
  }
}
