package dev.sluice.schemas.project;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The type of a column.
 *
 * @param precision of {@code numeric(p,s)}; 0 for a plain {@code numeric} and for all other kinds
 */
public record ColumnType(Kind kind, int precision, int scale) {
  private static final Pattern SIZED_NUMERIC =
      Pattern.compile("numeric ?\\( ?(\\d{1,4}) ?(?:, ?(\\d{1,4}) ?)?\\)");
  private static final int MAX_PRECISION = 1000;

  /** A type without its size. */
  public enum Kind {
    TEXT,
    BOOLEAN,
    INTEGER,
    BIGINT,
    NUMERIC,
    REAL,
    DOUBLE_PRECISION,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    UUID,
    JSONB,
    BYTEA,
    GEOMETRY;

    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  public static ColumnType of(Kind kind) {
    return new ColumnType(kind, 0, 0);
  }

  /** Reads a type as {@code sluice.yaml} spells it, in any letter case. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static ColumnType parse(String text) {
    String name = text.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    Matcher sized = SIZED_NUMERIC.matcher(name);
    if (sized.matches()) {
      int precision = Integer.parseInt(sized.group(1));
      int scale = sized.group(2) == null ? 0 : Integer.parseInt(sized.group(2));
      if (precision < 1 || precision > MAX_PRECISION || scale > precision) {
        throw new ConfigurationException(
            "Cannot use the type '%s': the precision runs from 1 to %d, and the scale from 0 to the precision"
                .formatted(text, MAX_PRECISION));
      }
      return new ColumnType(Kind.NUMERIC, precision, scale);
    }
    return Arrays.stream(Kind.values())
        .filter(kind -> kind.label().equals(name))
        .map(ColumnType::of)
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigurationException(
                    "Cannot use the type '%s': the types are %s and numeric(p,s)"
                        .formatted(
                            text,
                            Arrays.stream(Kind.values()).map(Kind::label).collect(joining(", ")))));
  }

  /** Returns the type as {@code sluice.yaml} and, but for geometry, Postgres spell it. */
  @JsonValue
  @Override
  public String toString() {
    return precision == 0 ? kind.label() : "numeric(" + precision + "," + scale + ")";
  }
}
