package dev.sluice.schemas.project;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The type of a column.
 *
 * @param precision of {@code numeric(p,s)}; 0 for a plain {@code numeric} and for all other kinds
 * @param name as Postgres spells it, if the kind is {@link Kind#VERBATIM}; otherwise empty
 */
public record ColumnType(Kind kind, int precision, int scale, String name) {
  private static final Set<String> VERBATIM_TYPES =
      Set.of(
          "box",
          "bpchar",
          "cidr",
          "circle",
          "datemultirange",
          "daterange",
          "inet",
          "int4multirange",
          "int4range",
          "int8multirange",
          "int8range",
          "interval",
          "json",
          "jsonpath",
          "line",
          "lseg",
          "macaddr",
          "macaddr8",
          "money",
          "nummultirange",
          "numrange",
          "oid",
          "path",
          "pg_lsn",
          "point",
          "polygon",
          "timetz",
          "tsmultirange",
          "tsquery",
          "tsrange",
          "tstzmultirange",
          "tstzrange",
          "tsvector",
          "varbit");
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
    GEOMETRY,
    /** An array or another of Postgres's types. Only sources fill it, with canonical text. */
    VERBATIM;

    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  public ColumnType(Kind kind, int precision, int scale) {
    this(kind, precision, scale, "");
  }

  /** Returns a built-in type that has no kind of its own, if Sluice keeps it as it is. */
  public static Optional<ColumnType> verbatim(String name) {
    // Without a length, bit would hold a single one.
    return Optional.of(name.equals("bit") ? "varbit" : name)
        .filter(VERBATIM_TYPES::contains)
        .map(known -> new ColumnType(Kind.VERBATIM, 0, 0, known));
  }

  /** Reads what {@link #toString} wrote. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static ColumnType stored(String text) {
    return text.endsWith("[]")
        ? stored(text.substring(0, text.length() - 2)).array()
        : verbatim(text).orElseGet(() -> parse(text));
  }

  /** Returns the type of arrays of this one, with any dimensions and without its size. */
  public ColumnType array() {
    return new ColumnType(
        Kind.VERBATIM, 0, 0, (kind == Kind.VERBATIM ? name : kind.label()) + "[]");
  }

  /** Returns the type of an array's elements. */
  public Optional<ColumnType> element() {
    return name.endsWith("[]")
        ? Optional.of(stored(name.substring(0, name.length() - 2)))
        : Optional.empty();
  }

  public static ColumnType of(Kind kind) {
    return new ColumnType(kind, 0, 0);
  }

  /** Reads a type as {@code sluice.yaml} spells it, in any letter case. */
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
    return declarable()
        .filter(kind -> kind.label().equals(name))
        .map(ColumnType::of)
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigurationException(
                    "Cannot use the type '%s': the types are %s and numeric(p,s)"
                        .formatted(text, declarable().map(Kind::label).collect(joining(", ")))));
  }

  /** Returns the type as {@code sluice.yaml} and, but for geometry, Postgres spell it. */
  @JsonValue
  @Override
  public String toString() {
    if (kind == Kind.VERBATIM) {
      return name;
    }
    return precision == 0 ? kind.label() : "numeric(" + precision + "," + scale + ")";
  }

  private static Stream<Kind> declarable() {
    return Arrays.stream(Kind.values()).filter(kind -> kind != Kind.VERBATIM);
  }
}
