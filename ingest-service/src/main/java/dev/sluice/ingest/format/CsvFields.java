package dev.sluice.ingest.format;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The fields of the CSV record that was last parsed, held without a string for each. */
final class CsvFields extends CsvCallbackHandler<CsvFields> {
  private static final char DOS_END_OF_FILE = 0x1A;

  private final String delimiter;
  private char[] chars = new char[256];

  /** Field {@code i} runs from {@code bounds[i]} to {@code bounds[i + 1]}. */
  private int[] bounds = new int[32];

  private int count;
  private boolean quoted;
  private boolean spaceBeforeQuote;

  CsvFields(String delimiter) {
    this.delimiter = delimiter;
  }

  /** Returns the records that some lines hold, without the empty ones and those that are broken. */
  static List<CsvFields> ofSample(List<String> lines, String delimiter) {
    List<CsvFields> rows = new ArrayList<>();
    StringBuilder record = new StringBuilder();
    for (String line : lines) {
      CsvFields fields = new CsvFields(delimiter);
      // A quoted field may go on in the next line.
      if (fields.parseIrregular(record.append(line).append('\n').toString())
          || fields.parseIrregular(line + "\n")) {
        record.setLength(0);
        if (!fields.isEmptyRow()) {
          rows.add(fields);
        }
      }
    }
    return rows;
  }

  /** The parser wraps whatever is thrown beneath it, which must not pass for a bad row. */
  static void throwUnlessMalformed(CsvParseException failure) {
    if (failure.getCause() instanceof CsvParseException inner) {
      throwUnlessMalformed(inner);
    } else if (failure.getCause() instanceof RuntimeException foreign) {
      throw foreign;
    } else if (failure.getCause() instanceof Error error) {
      throw error;
    }
  }

  /** Returns the records of a text. Each step refills this object, and reads no further ahead. */
  Iterator<CsvFields> records(Reader text) {
    return parser().build(this, text).iterator();
  }

  /** Parses the first record, allowing spaces around quotes, and returns whether that worked. */
  boolean parseLeniently(Reader text) {
    try {
      return parser().trimWhitespacesAroundQuotes(true).build(this, text).iterator().hasNext();
    } catch (CsvParseException e) {
      throwUnlessMalformed(e);
      return false;
    }
  }

  /**
   * Parses a line that breaks the rules of quoting, if it has one plain meaning: its quotes have
   * spaces around them, or they are part of the text, as in {@code "Old" Town}.
   */
  boolean parseIrregular(String line) {
    if (parseLeniently(new StringReader(line))) {
      return true;
    }
    beginRecord(1);
    for (String field : line.split(Pattern.quote(delimiter), -1)) {
      String bare = field.strip();
      if ((bare.startsWith("\"") && bare.endsWith("\""))
          || bare.chars().filter(c -> c == '"').count() % 2 != 0) {
        return false;
      }
      addField(field.toCharArray(), 0, field.length(), false);
    }
    return true;
  }

  int count() {
    return count;
  }

  /** Returns the number of fields up to the last that is not blank. */
  int filled() {
    int filled = count;
    while (filled > 0 && firstNonSpace(filled - 1) == bounds[filled]) {
      filled--;
    }
    return filled;
  }

  /** Returns whether the row says nothing. A lone {@code ""} is how one empty value is written. */
  boolean isEmptyRow() {
    return (filled() == 0 && !(count == 1 && quoted))
        || (count == 1 && bounds[1] == 1 && chars[0] == DOS_END_OF_FILE);
  }

  /** Returns whether the record has that many fields, apart from blank ones at its end. */
  boolean fits(int width) {
    return count == width || (count > width && filled() <= width);
  }

  /** Adds empty fields up to a width. */
  void pad(int width) {
    while (count < width) {
      addField(chars, 0, 0, false);
    }
  }

  boolean hasSpaceBeforeQuote() {
    return spaceBeforeQuote;
  }

  boolean startsWith(List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      if (bounds[i + 1] - bounds[i] != names.get(i).length() || !text(i).equals(names.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** Returns the fields up to the last that is not blank. */
  List<String> texts() {
    return IntStream.range(0, filled()).mapToObj(this::text).toList();
  }

  void write(int width, RawRowWriter out) {
    for (int i = 0; i < width; i++) {
      out.text(chars, bounds[i], bounds[i + 1]);
    }
  }

  @Override
  protected void beginRecord(long line) {
    count = 0;
    spaceBeforeQuote = false;
  }

  @Override
  protected void addField(char[] source, int offset, int length, boolean inQuotes) {
    int start = bounds[count];
    if (start + length > chars.length) {
      chars = Arrays.copyOf(chars, Math.max(start + length, chars.length * 2));
    }
    if (count + 1 == bounds.length) {
      bounds = Arrays.copyOf(bounds, bounds.length * 2);
    }
    System.arraycopy(source, offset, chars, start, length);
    bounds[++count] = start + length;
    quoted = inQuotes;
    if (!inQuotes && length > 0 && source[offset] == ' ') {
      int first = firstNonSpace(count - 1);
      spaceBeforeQuote |= first < bounds[count] && chars[first] == '"';
    }
  }

  @Override
  protected void setComment(char[] source, int offset, int length) {
    throw new IllegalStateException("Cannot take a comment: the parser is not set to find any");
  }

  @Override
  protected void setEmpty() {
    count = 0;
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return count;
  }

  @Override
  protected CsvFields buildRecord() {
    return this;
  }

  private String text(int field) {
    return new String(chars, bounds[field], bounds[field + 1] - bounds[field]);
  }

  private int firstNonSpace(int field) {
    int i = bounds[field];
    while (i < bounds[field + 1] && (chars[i] == ' ' || chars[i] == '\t')) {
      i++;
    }
    return i;
  }

  private CsvReader.CsvReaderBuilder parser() {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .allowUnclosedQuote(false)
        .maxBufferSize(
            2 * RawRowWriter.MAX_ROW_BYTES); // Lines holds the limit, and names the line.
  }
}
