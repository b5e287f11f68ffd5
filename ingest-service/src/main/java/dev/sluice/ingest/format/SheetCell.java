package dev.sluice.ingest.format;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldModifier;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.jspecify.annotations.Nullable;

/** A cell of a workbook. */
record SheetCell(Kind kind, String text) {
  static final SheetCell EMPTY = new SheetCell(Kind.TEXT, "");

  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  /** The parts of a number format that are no placeholders, and all sections after the first. */
  private static final Pattern DECORATION =
      Pattern.compile("(?i)\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|;.*|general|am/pm");

  private static final MathContext SHOWN_DIGITS = new MathContext(15);
  private static final int SHORT_DECIMAL_DIGITS = 12;
  private static final int MAX_SCALE = 400;
  private static final int LAST_DAY = 2_958_465;

  /** What a cell holds. */
  enum Kind {
    TEXT,
    /** A number, boolean, date or time, spelled in the one way that needs no setting. */
    TYPED,
    /** A formula whose result was not saved. */
    UNCOMPUTED
  }

  static SheetCell of(@Nullable Cell cell) {
    if (cell == null) {
      return EMPTY;
    }
    if (cell.getValue() instanceof BigDecimal number) {
      return new SheetCell(Kind.TYPED, spell(number, cell));
    }
    if (cell.getValue() instanceof Boolean flag) {
      return new SheetCell(Kind.TYPED, flag.toString());
    }
    if (cell.getValue() == null && cell.getFormula() != null && cell.getRawValue() == null) {
      return new SheetCell(Kind.UNCOMPUTED, "=" + cell.getFormula());
    }
    return new SheetCell(Kind.TEXT, unescape(Objects.toString(cell.getRawValue(), "")));
  }

  boolean isBlank() {
    return text.isBlank();
  }

  /** Writes a row. Its record is CSV in which text, and only text, has quotes. */
  static void write(long line, List<SheetCell> cells, RawRowWriter out) {
    out.begin(line);
    StringJoiner record = new StringJoiner(",");
    for (SheetCell cell : cells) {
      if (cell.kind == Kind.TYPED) {
        out.json(cell.text);
        record.add(cell.text);
      } else {
        out.text(cell.text);
        record.add('"' + cell.text.replace("\"", "\"\"") + '"');
      }
    }
    out.end(record.toString());
  }

  /** Returns a splitter for the records that {@link #write} made. */
  static RecordSplitter splitter(Layout layout) {
    return new RecordSplitter() {
      @Override
      public Layout layout() {
        return layout;
      }

      @Override
      public void write(long line, String record, RawRowWriter out) throws IOException {
        List<SheetCell> cells = new ArrayList<>();
        CsvRecordHandler handler =
            CsvRecordHandler.builder()
                .fieldModifier(
                    new FieldModifier() {
                      @Override
                      public String modify(long start, int index, boolean quoted, String text) {
                        cells.add(new SheetCell(quoted ? Kind.TEXT : Kind.TYPED, text));
                        return text;
                      }
                    })
                .build();
        CsvReader.builder().build(handler, record).iterator().next();
        SheetCell.write(line, cells, out);
      }

      @Override
      public List<String> notes() {
        return Layouts.notes(layout);
      }
    };
  }

  private static String spell(BigDecimal number, Cell cell) {
    if (Math.abs(number.scale()) > MAX_SCALE) {
      return number.toString();
    }
    String format = format(cell);
    boolean time = format.contains("h") || format.contains("s");
    boolean date = format.contains("y") || format.contains("d") || (format.contains("m") && !time);
    if ((date || time) && number.signum() >= 0 && number.doubleValue() <= LAST_DAY) {
      return date || (number.doubleValue() > 1 && !format.contains("["))
          ? moment(cell.asDate())
          : clock(number);
    }
    String digits = withoutNoise(number).stripTrailingZeros().toPlainString();
    // A postcode that is stored as a number and shown with its leading zeros.
    return format.matches("00+") && digits.matches("\\d+")
        ? "0".repeat(Math.max(0, format.length() - digits.length())) + digits
        : digits;
  }

  private static String format(Cell cell) {
    String format = cell.getDataFormatString();
    Integer id = cell.getDataFormatId();
    if (format == null) {
      // The built-in dates of East Asian locales, which a file does not spell out.
      return id != null && ((id >= 27 && id <= 36) || (id >= 50 && id <= 58)) ? "ymd" : "";
    }
    return DECORATION.matcher(format).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /** A workbook stores 1.1 as 1.1000000000000001, and 0.1 + 0.2 as 0.30000000000000004. */
  private static BigDecimal withoutNoise(BigDecimal number) {
    if (number.scale() <= 0 || number.precision() <= SHOWN_DIGITS.getPrecision()) {
      return number;
    }
    BigDecimal shown = number.round(SHOWN_DIGITS).stripTrailingZeros();
    return shown.precision() <= SHORT_DECIMAL_DIGITS || shown.doubleValue() == number.doubleValue()
        ? shown
        : number;
  }

  private static String moment(LocalDateTime moment) {
    return moment.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? moment.toLocalDate().toString()
        : moment.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
  }

  /** Spells a time of day, or a duration, whose hours go on past 24. */
  private static String clock(BigDecimal days) {
    Duration span =
        Duration.ofMillis(Math.round(days.doubleValue() * Duration.ofDays(1).toMillis()));
    String minutes =
        DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(span)).substring(2);
    return String.format(Locale.ROOT, "%02d%s", span.toHours(), minutes);
  }

  private static String unescape(String text) {
    return !text.contains("_x")
        ? text
        : ESCAPE
            .matcher(text)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(escape.group(1), 16))));
  }
}
