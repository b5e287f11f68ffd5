package dev.sluice.ingest.singer.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.ingest.singer.protocol.Members;
import dev.sluice.ingest.singer.protocol.Shape;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.row.time.CommonSpellings;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A place in a stream's records, with what the record at hand has there. */
final class Field {
  private static final int SAFE_DIGITS = 18;

  final List<String> path;
  final Shape shape;
  final Map<String, Field> members = new HashMap<>();

  /** The type of its column; null if it has none. */
  @Nullable Kind kind;

  /** Whether its members have columns. */
  boolean flattened;

  /** Holds its own members, if it is flattened. */
  final Members inner = new Members();

  /** The object that held it in the record of that number, and its place there. */
  Members holder = inner;

  int place;
  long record = -1;

  Field(List<String> path, Shape shape) {
    this.path = path;
    this.shape = shape;
  }

  Field member(String name) {
    return members.computeIfAbsent(
        name,
        absent ->
            new Field(
                Designer.append(path, name), shape.properties().getOrDefault(name, Shape.ANY)));
  }

  String name() {
    return String.join(".", path);
  }

  JsonToken token() {
    return holder.token(place);
  }

  String text() {
    return holder.text(place);
  }

  /** Tells whether the value, which is not null, has a type that the schema allows. */
  boolean isAllowed() {
    Set<Shape.Type> types = shape.types();
    return types.isEmpty()
        || switch (token()) {
          case VALUE_STRING ->
              types.contains(Shape.Type.STRING)
                  || (types.contains(Shape.Type.NUMBER) && text().matches("NaN|-?Infinity"));
          case VALUE_TRUE, VALUE_FALSE -> types.contains(Shape.Type.BOOLEAN);
          case START_OBJECT -> types.contains(Shape.Type.OBJECT);
          case START_ARRAY -> types.contains(Shape.Type.ARRAY);
          default ->
              types.contains(Shape.Type.NUMBER)
                  || types.contains(Shape.Type.INTEGER)
                  || kind == Kind.NUMERIC;
        };
  }

  /** Returns the type that the value, which is not null, needs and its column lacks. */
  @Nullable Kind demand() {
    if (kind == null) {
      return Kind.JSONB;
    }
    if (kind == Kind.BIGINT && token().isNumeric()) {
      boolean small =
          token() == JsonToken.VALUE_NUMBER_INT
              && holder.to(place) - holder.from(place) <= SAFE_DIGITS;
      return small || isBigint(text()) ? null : Kind.NUMERIC;
    }
    boolean mayBeText =
        (kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ) && shape.formats().size() > 1;
    return mayBeText && !isTime(text()) ? Kind.TEXT : null;
  }

  private static boolean isBigint(String number) {
    try {
      new BigDecimal(number).longValueExact();
      return true;
    } catch (ArithmeticException | NumberFormatException e) {
      return false;
    }
  }

  private static boolean isTime(String text) {
    byte[] bytes = CellWriter.toMicroseconds(text).getBytes(UTF_8);
    try {
      new CommonSpellings().read(bytes, 0, bytes.length).localMicros();
      return true;
    } catch (DateTimeException e) {
      return text.isEmpty();
    }
  }
}
