package dev.sluice.ingest.cdc.topics;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.project.Widening;
import dev.sluice.schemas.row.type.BadValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The column type for a field of Kafka Connect's JSON, and how its values are spelled for that
 * type.
 *
 * @param speller throws a {@link RuntimeException} for a value that does not fit
 */
record FieldType(ColumnType type, Function<JsonNode, String> speller) {
  private static final ColumnType INTERVAL = ColumnType.verbatim("interval").orElseThrow();
  private static final long MILLI = 1_000_000;
  private static final long MICRO = 1000;

  /** Debezium sends Postgres's infinities as numbers beyond these. */
  private static final long ENDLESS_DAYS = 2_146_000_000;

  private static final long ENDLESS_TICKS = 9_223_372_036_000_000_000L;

  /** How Debezium spells what is no number when it sends decimals as text. */
  private static final Map<String, String> NO_NUMBERS =
      Map.of("NAN", "NaN", "POSITIVE_INFINITY", "Infinity", "NEGATIVE_INFINITY", "-Infinity");

  /**
   * Reads a field's schema.
   *
   * @param timeIsDuration whether a time can be negative or exceed a day, as MySQL's can
   */
  static FieldType of(JsonNode schema, boolean timeIsDuration) {
    String name = schema.path("name").asText();
    int scale = schema.path("parameters").path("scale").asInt();
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "Decimal" -> of(Kind.NUMERIC, value -> decimal(value, scale));
      case "VariableScaleDecimal" -> of(Kind.NUMERIC, FieldType::scaled);
      case "Date" -> of(Kind.DATE, FieldType::date);
      case "Time" -> time(MILLI, timeIsDuration);
      case "MicroTime" -> time(MICRO, timeIsDuration);
      case "NanoTime" -> time(1, timeIsDuration);
      case "Timestamp" -> timestamp(MILLI);
      case "MicroTimestamp" -> timestamp(MICRO);
      case "NanoTimestamp" -> timestamp(1);
      case "ZonedTimestamp" -> of(Kind.TIMESTAMPTZ, FieldType::plain);
      case "IsoDate" -> of(Kind.DATE, FieldType::withoutZone);
      case "IsoTime" -> of(Kind.TIME, FieldType::withoutZone);
      case "IsoTimestamp" -> of(Kind.TIMESTAMP, FieldType::withoutZone);
      case "MicroDuration" -> new FieldType(INTERVAL, value -> PostgresText.interval(whole(value)));
      case "Interval" -> new FieldType(INTERVAL, value -> PostgresText.interval(value.asText()));
      case "Json" -> of(Kind.JSONB, FieldType::plain);
      case "Uuid" -> of(Kind.UUID, FieldType::plain);
      default -> ofPrimitive(schema, timeIsDuration);
    };
  }

  /** Judges by a value that is not null, for want of a schema. */
  static FieldType like(JsonNode value) {
    if (value.size() == 2 && value.path("scale").isInt() && value.path("value").isTextual()) {
      return of(Kind.NUMERIC, FieldType::scaled);
    }
    if (value.isNumber()) {
      return of(
          value.isIntegralNumber() && value.canConvertToLong() ? Kind.BIGINT : Kind.NUMERIC,
          FieldType::plain);
    }
    return of(
        value.isBoolean() ? Kind.BOOLEAN : value.isTextual() ? Kind.TEXT : Kind.JSONB,
        FieldType::plain);
  }

  /**
   * Spells a value for a column, to which settings or earlier records may have given another type.
   */
  String spell(JsonNode value, ColumnType column) {
    if (column.kind() == Kind.VERBATIM && !Widening.keepsValues(type, column)) {
      throw new BadValueException("the record does not give it as " + column);
    }
    if (column.kind() == Kind.DATE && value.isIntegralNumber()) {
      return date(value);
    }
    String text = speller.apply(value);
    return column.kind() == Kind.NUMERIC ? NO_NUMBERS.getOrDefault(text, text) : text;
  }

  private static FieldType ofPrimitive(JsonNode schema, boolean timeIsDuration) {
    return switch (schema.path("type").asText()) {
      case "int8", "int16", "int32" -> of(Kind.INTEGER, FieldType::plain);
      case "int64" -> of(Kind.BIGINT, FieldType::plain);
      case "float", "float32" -> of(Kind.REAL, FieldType::plain);
      case "double", "float64" -> of(Kind.DOUBLE_PRECISION, FieldType::plain);
      case "boolean" -> of(Kind.BOOLEAN, FieldType::plain);
      case "string" -> of(Kind.TEXT, FieldType::plain);
      case "bytes" -> of(Kind.BYTEA, value -> "\\x" + HexFormat.of().formatHex(bytes(value)));
      case "array" -> array(of(schema.path("items"), timeIsDuration));
      default -> of(Kind.JSONB, JsonNode::toString);
    };
  }

  private static FieldType of(Kind kind, Function<JsonNode, String> speller) {
    return new FieldType(ColumnType.of(kind), speller);
  }

  private static FieldType array(FieldType element) {
    if (element.type.element().isPresent()) {
      return of(Kind.JSONB, JsonNode::toString);
    }
    return new FieldType(
        element.type.array(),
        value -> {
          if (!value.isArray()) {
            throw new BadValueException("it is no array");
          }
          List<@Nullable String> items = new ArrayList<>();
          value.forEach(item -> items.add(item.isNull() ? null : element.speller.apply(item)));
          return PostgresText.array(items, element.type);
        });
  }

  private static FieldType time(long nanosPerTick, boolean asDuration) {
    return asDuration
        ? new FieldType(
            INTERVAL,
            value -> PostgresText.interval(Math.multiplyExact(whole(value), nanosPerTick) / MICRO))
        : of(
            Kind.TIME,
            value -> {
              Duration time = Duration.ofNanos(nanosPerTick).multipliedBy(whole(value));
              return time.equals(Duration.ofDays(1))
                  ? "24:00:00"
                  : LocalTime.ofNanoOfDay(time.toNanos()).toString();
            });
  }

  private static FieldType timestamp(long nanosPerTick) {
    return of(
        Kind.TIMESTAMP,
        value -> {
          long ticks = whole(value);
          if (ticks >= ENDLESS_TICKS || ticks <= -ENDLESS_TICKS) {
            return ticks > 0 ? "infinity" : "-infinity";
          }
          LocalDateTime time =
              LocalDate.EPOCH
                  .atStartOfDay()
                  .plus(Duration.ofNanos(nanosPerTick).multipliedBy(ticks));
          return day(time.toLocalDate(), " " + time.toLocalTime());
        });
  }

  private static String date(JsonNode value) {
    long days = whole(value);
    return Math.abs(days) < ENDLESS_DAYS
        ? day(LocalDate.ofEpochDay(days), "")
        : days > 0 ? "infinity" : "-infinity";
  }

  private static String day(LocalDate date, String time) {
    int year = date.getYear();
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s%s",
        year > 0 ? year : 1 - year,
        date.getMonthValue(),
        date.getDayOfMonth(),
        time,
        year > 0 ? "" : " BC");
  }

  private static String scaled(JsonNode value) {
    return decimal(value.path("value"), value.path("scale").asInt());
  }

  private static String decimal(JsonNode value, int scale) {
    return value.isNumber()
        ? value.asText()
        : new BigDecimal(new BigInteger(bytes(value)), scale).toString();
  }

  private static long whole(JsonNode value) {
    return new BigDecimal(value.asText()).longValueExact();
  }

  private static byte[] bytes(JsonNode value) {
    return Base64.getDecoder().decode(value.asText());
  }

  /** Debezium's ISO forms end in Z even where the source's type has no zone. */
  private static String withoutZone(JsonNode value) {
    return value.asText().replaceFirst("Z$", "");
  }

  private static String plain(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText();
  }
}
