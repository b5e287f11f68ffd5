package dev.sluice.schemas.row;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.row.type.BadValueException;
import dev.sluice.schemas.row.type.Conversion;
import dev.sluice.schemas.row.type.Converter;
import dev.sluice.schemas.row.type.Excerpt;
import dev.sluice.schemas.row.type.Surrogates;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Takes the cells of one column through cleaning, type and rules. */
final class ColumnReader {
  /** What became of a cell. Only a value is written to the row. */
  enum Outcome {
    VALUE,
    NULL,
    ABSENT,
    BAD
  }

  private final Column column;
  private final ColumnType type;
  private final int index;
  private final boolean key;
  private final Cleaner cleaner;
  private final Converter textConverter;
  private final Converter jsonConverter;
  private final RuleCheck rules;
  private final Cell cell = new Cell();

  /**
   * Compiles a column's settings, or throws {@link ConfigurationException}.
   *
   * @param index the index of the column's cell, or {@link Layout#LACKING}
   */
  ColumnReader(
      Column column,
      Definition.Field field,
      boolean key,
      RowSettings settings,
      ReadSettings.Format source,
      int index) {
    this.column = column;
    this.type = field.type();
    this.index = index;
    this.key = key;
    String format = column.format().orElse("");
    if (column.format().isPresent() && !Kinds.isTemporal(type.kind())) {
      throw Settings.bad(column, "format", format, "only dates and times have a format");
    }
    cleaner = new Cleaner(column, type.kind(), settings);
    Converter formatted =
        Settings.read(
            column,
            "format",
            format,
            () -> converter(field, column.format(), key, settings, settings.decimal().isPresent()));
    Converter plain = converter(field, Optional.empty(), key, settings, true);
    // A workbook's dates are not text, so no format describes them. Nor has a number any groups.
    jsonConverter =
        source == ReadSettings.Format.XLSX || Kinds.isNumber(type.kind()) ? plain : formatted;
    textConverter =
        source.isJson() && type.kind() == Kind.JSONB ? Conversion.jsonStrings() : formatted;
    rules = new RuleCheck(column, formatted, plain);
  }

  /** Appends the row's value of this column, if it has one, and notes why if it cannot be read. */
  Outcome read(RawRowReader in, ByteWriter row, List<Problem> problems) {
    CellKind kind =
        index == Layout.LACKING || index >= in.cells() ? CellKind.ABSENT : in.kind(index);
    if (kind == CellKind.ABSENT || kind == CellKind.NULL) {
      return kind == CellKind.NULL ? Outcome.NULL : Outcome.ABSENT;
    }
    cell.set(in.array(), in.from(index), in.to(index));
    try {
      if (!cell.isEmpty() && cell.bytes[cell.to - 1] == RawRowWriter.NOT_UNICODE) {
        throw new BadValueException(Surrogates.REASON);
      }
      if (!cleaner.clean(cell, kind == CellKind.JSON)
          || (cell.isEmpty() && !Kinds.mayBeEmpty(type.kind()))) {
        return Outcome.NULL;
      }
      (kind == CellKind.JSON ? jsonConverter : textConverter)
          .convert(cell.bytes, cell.from, cell.to, row);
      return Outcome.VALUE;
    } catch (BadValueException e) {
      problems.add(
          problem(
              RejectCode.TYPE,
              "Cannot read %s as %s: %s".formatted(shown(in), type, e.getMessage())));
      return Outcome.BAD;
    }
  }

  /** Notes the rule that the value just read breaks. It starts at {@code from} in the row. */
  void checkValue(RawRowReader in, ByteWriter row, int from, List<Problem> problems) {
    Optional<String> broken = rules.broken(cell, row, from);
    if (broken.isPresent()) {
      problems.add(
          problem(
              column.rules().warn() ? RejectCode.WARNING : RejectCode.RULE,
              "The value " + shown(in) + " " + broken.get()));
    }
  }

  /** Notes that the column has no value, if it needs one. */
  void checkMissing(List<Problem> problems) {
    if (key) {
      problems.add(
          problem(
              RejectCode.REQUIRED, "There is no value, and the column is part of 'mutation_key'"));
    } else if (column.rules().required()) {
      problems.add(
          problem(
              column.rules().warn() && !column.rules().alwaysRequired()
                  ? RejectCode.WARNING
                  : RejectCode.REQUIRED,
              "There is no value, and the column is 'required'"));
    }
  }

  Problem problem(RejectCode code, String message) {
    return new Problem(column.name(), code, message);
  }

  Kind kind() {
    return type.kind();
  }

  private String shown(RawRowReader in) {
    return Excerpt.of(in.array(), in.from(index), in.to(index));
  }

  private static Converter converter(
      Definition.Field field,
      Optional<String> format,
      boolean key,
      RowSettings settings,
      boolean pointIsDecimal) {
    return new Conversion(
            field.type(),
            format,
            ZoneId.of(settings.timeZone()),
            pointIsDecimal,
            field.postgis(),
            key,
            RawRowWriter.MAX_ROW_BYTES)
        .converter();
  }
}
