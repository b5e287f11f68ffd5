package dev.sluice.ingest.format;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** The rows of a CSV file, after its header. */
final class CsvRows implements RowSource {
  private final Lines lines;
  private final Layout layout;
  private final int width;
  private final boolean pad;
  private final CsvFields fields;
  private final List<String> notes;
  private Iterator<CsvFields> records;
  private long emptyRows;
  private long paddedRows;
  private boolean warnedOfQuote;
  private boolean pastFirstRow;

  CsvRows(Lines lines, Layout layout, boolean pad, List<String> notes) {
    this.pad = pad;
    this.lines = lines;
    this.layout = layout;
    this.width = layout.fields().size();
    this.fields = new CsvFields(layout.delimiter());
    this.notes = new ArrayList<>(notes);
    this.records = fields.records(lines);
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public boolean next(RawRowWriter out) throws IOException {
    while (true) {
      lines.mark();
      boolean parsed;
      try {
        if (!records.hasNext()) {
          return false;
        }
        parsed = !records.next().hasSpaceBeforeQuote() || fields.parseIrregular(lines.text());
      } catch (CsvParseException e) {
        parsed = recover(e);
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
      if (!parsed || !fields.isEmptyRow()) {
        write(parsed, out);
        return true;
      }
      // With one column, an empty line may have been meant as a value.
      emptyRows += fields.count() > 1 || width == 1 ? 1 : 0;
    }
  }

  @Override
  public List<String> notes() {
    List<String> all = new ArrayList<>(notes);
    if (emptyRows > 0) {
      all.add("Rows of empty fields that were skipped: " + emptyRows + ".");
    }
    if (paddedRows > 0) {
      all.add("Rows that lack their last fields, which count as empty: " + paddedRows + ".");
    }
    return all;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }

  /** Goes on after the record that the parser gave up on, and returns whether it can be read. */
  private boolean recover(CsvParseException failure) {
    CsvFields.throwUnlessMalformed(failure);
    if (spansLines()) {
      throw lines.refusal(
          ("a quote is not closed properly, and takes in all up to line %d; close it, and write a quote"
                  + " inside quotes twice")
              .formatted(lines.lastLine()));
    }
    records = fields.records(lines);
    return fields.parseIrregular(lines.text());
  }

  private void write(boolean parsed, RawRowWriter out) {
    out.begin(lines.firstLine());
    if (parsed && pad && fields.count() < width) {
      fields.pad(width);
      paddedRows++;
    }
    if (!parsed) {
      reject(
          "The row's quotes do not pair up; close them, and write a quote inside quotes twice",
          out);
    } else if (!fields.fits(width)) {
      reject(
          "The row has %d fields instead of %d; %s"
              .formatted(
                  fields.count(),
                  width,
                  spansLines()
                      ? "a quote in it is not closed before line " + lines.lastLine()
                      : fields.count() < width
                          ? "each needs its place, unless read.pad is true"
                          : "each needs its place, and one that holds "
                              + Messages.quote(layout.delimiter())
                              + " needs quotes"),
          out);
    } else if (width > 1 && isHeader()) {
      reject(
          "The row is a header; remove it, or if it is the only one, set read.header to true", out);
    } else {
      fields.write(width, out);
      out.end();
      warnOfSwallowedRows();
    }
  }

  /** A header where none is expected need not be spelled as the columns are. */
  private boolean isHeader() {
    if (pastFirstRow) {
      return fields.startsWith(layout.fields());
    }
    pastFirstRow = true;
    List<String> texts = fields.texts();
    return fields.startsWith(layout.fields())
        || (texts.size() == width
            && IntStream.range(0, width)
                .allMatch(i -> FieldNames.alike(texts.get(i), layout.fields().get(i))));
  }

  private void reject(String message, RawRowWriter out) {
    out.endUnreadable(RejectCode.MALFORMED, message, lines.text());
  }

  /** Two stray quotes can make valid CSV of several rows. Only a person can tell that they did. */
  private void warnOfSwallowedRows() {
    char delimiter = layout.delimiter().charAt(0);
    if (spansLines()
        && !warnedOfQuote
        && width > 1
        && lines
            .text()
            .lines()
            .allMatch(line -> line.chars().filter(c -> c == delimiter).count() == width - 1)) {
      warnedOfQuote = true;
      notes.add(
          "Quotes make one row of lines %d to %d, though each looks like a row; check for a stray quote."
              .formatted(lines.firstLine(), lines.lastLine()));
    }
  }

  private boolean spansLines() {
    return lines.lastLine() > lines.firstLine();
  }
}
