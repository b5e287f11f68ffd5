package dev.sluice.ingest.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.type.BadValueException;
import dev.sluice.schemas.row.type.Conversion;
import dev.sluice.schemas.row.type.Converter;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Narrows down a column's type: a reading stays in the running while it takes every cell. */
final class ColumnGuess {
  private static final Set<String> NULLS =
      Set.of("NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "\\N", "-");

  // Leading zeros, plus signs and spaces mark codes and phone numbers, which stay text.
  private static final String SIGN = "[-\u2212]?";
  private static final String WHOLE = SIGN + "(0|[1-9]\\d{0,17})";
  private static final String DECIMAL =
      SIGN
          + "(0|[1-9]\\d{0,17}|[1-9]\\d{0,2}([%s\u00a0\u202f]\\d{3}){1,5})([%s]\\d+([eE][-+]?\\d+)?)?-?";
  private static final String POINT = DECIMAL.formatted(",", ".");
  private static final String COMMA = DECIMAL.formatted(".", ",");
  private static final String YEAR = "(19|20)\\d\\d";
  private static final String DATE = "(?=.*\\d{4})(?=.*[-/. ].*[-/. ]).*";
  private static final String OFFSET = "(Z|UTC|GMT|[-+]\\d\\d:?(\\d\\d)?)";

  /**
   * One way to read the cells.
   *
   * @param decimal the {@code read.decimal} that it needs, or an empty string for none
   */
  record Reading(Kind kind, Optional<String> format, Optional<String> decimal, Pattern shape) {
    Reading(Kind kind, String shape) {
      this(kind, Optional.empty(), Optional.empty(), Pattern.compile(shape, Pattern.DOTALL));
    }

    static Reading dated(Kind kind, String format, String shape) {
      return new Reading(kind, Optional.of(format), Optional.empty(), Pattern.compile(shape));
    }

    static Reading number(String decimal, String shape) {
      return new Reading(
          Kind.NUMERIC, Optional.empty(), Optional.of(decimal), Pattern.compile(shape));
    }
  }

  /** In order of preference. */
  private static final List<Reading> READINGS =
      Stream.of(
              Stream.of(
                  new Reading(Kind.BOOLEAN, "(?i)true|false|yes|no"),
                  Reading.dated(Kind.DATE, "YYYYMMDD", YEAR + "\\d{4}"),
                  Reading.dated(Kind.DATE, "DDMMYYYY", "\\d{4}" + YEAR),
                  Reading.dated(Kind.DATE, "MMDDYYYY", "\\d{4}" + YEAR),
                  new Reading(Kind.INTEGER, WHOLE),
                  new Reading(Kind.BIGINT, WHOLE),
                  Reading.number("", POINT + "|" + COMMA),
                  Reading.number(".", POINT),
                  Reading.number(",", COMMA),
                  new Reading(Kind.DATE, "(?!.*:)" + DATE),
                  new Reading(Kind.TIMESTAMP, "(?!.*:.*" + OFFSET + "$)" + DATE),
                  new Reading(Kind.TIMESTAMPTZ, DATE)),
              Stream.of("DD/MM/YYYY", "MM/DD/YYYY")
                  .flatMap(
                      day ->
                          Stream.of(
                              Reading.dated(Kind.DATE, day, DATE),
                              Reading.dated(Kind.TIMESTAMP, day + " HH24:MI", DATE),
                              Reading.dated(Kind.TIMESTAMP, day + " HH24:MI:SS", DATE))),
              Stream.of(
                  new Reading(Kind.TIME, "\\d\\d?:\\d\\d.*"),
                  new Reading(Kind.UUID, ".{8}-.*"),
                  new Reading(Kind.GEOMETRY, "\\{.*|[A-Za-z].*\\)"),
                  new Reading(Kind.JSONB, "[\\[{].*")))
          .flatMap(readings -> readings)
          .toList();

  private static final int LONGEST_SCALAR = 64;

  private final Map<Reading, Converter> open = new LinkedHashMap<>();
  private final Set<String> nulls = new TreeSet<>();
  private final boolean typedSource;
  private final ByteWriter scratch = new ByteWriter();
  private boolean hasValues;

  /**
   * Takes whether the source has numbers of its own, so that what it gives as text is no number.
   */
  ColumnGuess(boolean typedSource) {
    this.typedSource = typedSource;
    for (Reading reading : READINGS) {
      boolean signIsNamed = reading.decimal.filter(sign -> !sign.isEmpty()).isPresent();
      open.put(
          reading,
          new Conversion(
                  ColumnType.of(reading.kind),
                  reading.format,
                  ZoneOffset.UTC,
                  signIsNamed,
                  false,
                  false,
                  RawRowWriter.MAX_ROW_BYTES)
              .converter());
    }
  }

  /** Takes a cell that is not empty. */
  void see(String cell, boolean typed) {
    if (!typed && NULLS.contains(cell)) {
      nulls.add(cell);
    } else {
      hasValues = true;
      open.entrySet()
          .removeIf(reading -> !takes(reading.getKey(), reading.getValue(), cell, typed));
    }
  }

  /** Returns the one decimal sign with which the cells are numbers, if there is just one. */
  Optional<String> decimalSign() {
    List<String> signs =
        open.keySet().stream()
            .flatMap(reading -> reading.decimal.stream())
            .filter(sign -> !sign.isEmpty())
            .toList();
    return signs.size() == 1 ? Optional.of(signs.get(0)) : Optional.empty();
  }

  /** Returns whether the cells are numbers without a {@code read.decimal}. */
  boolean isPlainNumber() {
    return open.keySet().stream().anyMatch(reading -> reading.decimal.equals(Optional.of("")));
  }

  /**
   * Returns the best reading under a dataset's decimal sign, and adds what a person must decide.
   */
  Optional<Reading> best(String decimal, Consumer<String> remarks) {
    List<Reading> left =
        open.keySet().stream()
            .filter(reading -> hasValues && reading.decimal.orElse(decimal).equals(decimal))
            .toList();
    List<String> formats = left.stream().flatMap(reading -> reading.format.stream()).toList();
    if (left.isEmpty() && hasValues && !open.isEmpty()) {
      remarks.accept(
          "These look like numbers; set read.decimal to their decimal sign, and then the type to numeric.");
    }
    if (!left.isEmpty() && left.get(0).format.isPresent() && formats.size() > 1) {
      remarks.accept(
          "These look like dates; set the type, and the format to "
              + String.join(" or ", formats)
              + ".");
      return Optional.empty();
    }
    return left.stream().findFirst();
  }

  /** Returns the words that stand for no value, unless the column is text. */
  Set<String> nulls() {
    return nulls;
  }

  private boolean takes(Reading reading, Converter converter, String cell, boolean typed) {
    boolean number = reading.decimal.isPresent();
    boolean structure = reading.kind == Kind.JSONB || reading.kind == Kind.GEOMETRY;
    boolean literal =
        number
            || Set.of(Kind.INTEGER, Kind.BIGINT, Kind.BOOLEAN, Kind.JSONB).contains(reading.kind);
    if ((typedSource && literal && !typed)
        || (typed && reading.format.isPresent())
        || (!structure && cell.length() > LONGEST_SCALAR)) {
      return false;
    }
    if (typed && number) {
      return cell.matches("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");
    }
    if (!reading.shape.matcher(cell).matches()) {
      return false;
    }
    byte[] bytes =
        (reading.decimal.equals(Optional.of(","))
                ? StringUtils.replaceChars(cell, ",.", ".,")
                : cell)
            .getBytes(UTF_8);
    try {
      scratch.truncate(0);
      converter.convert(bytes, 0, bytes.length, scratch);
      return true;
    } catch (BadValueException e) {
      return false;
    }
  }
}
