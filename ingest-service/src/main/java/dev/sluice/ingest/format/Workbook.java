package dev.sluice.ingest.format;

import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.ReadSettings;
import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** An xlsx file, whose sheets are read as streams. */
final class Workbook implements Closeable {
  /** The texts that cells share are held in memory. */
  private static final int MAX_TEXT_MIB = 256;

  private final String file;
  private final ReadableWorkbook book;

  /** A row that is not blank, with its cells up to the last that is not. */
  record Line(long number, List<SheetCell> cells) {
    List<String> texts() {
      return cells.stream().map(SheetCell::text).toList();
    }
  }

  /** The rows of one sheet. */
  interface Cursor {
    Optional<Line> next();
  }

  private interface Step<T> {
    T run() throws IOException;
  }

  private Workbook(String file, Zip zip) {
    this.file = file;
    boolean styled = zip.members().stream().anyMatch(part -> part.endsWith("styles.xml"));
    book = guarded(() -> new ReadableWorkbook(zip.file(), new ReadingOptions(styled, true)));
  }

  static Workbook open(Unpacked file, ReadSettings read) throws IOException {
    try (Zip zip = Zip.copy(file.plain(), file.name(), new Expansion(read.maxExpansion()))) {
      for (String part : zip.members()) {
        if (!part.contains("worksheets/")
            && part.endsWith(".xml")
            && !part.contains("pivotCache/")
            && zip.sizeBytes(part) > (long) MAX_TEXT_MIB << 20) {
          throw Messages.refusal(
              file.name(),
              "its texts take more than the limit of " + MAX_TEXT_MIB + " MiB; deliver it as CSV");
        }
      }
      zip.verify();
      return new Workbook(file.name(), zip);
    }
  }

  String file() {
    return file;
  }

  /** Returns the sheet that {@code read.sheet} names, or else the visible ones. */
  List<String> sheets(Optional<String> wanted) {
    List<String> all = book.getSheets().map(Sheet::getName).toList();
    if (wanted.isEmpty()) {
      return book.getSheets()
          .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
          .map(Sheet::getName)
          .toList();
    }
    String name = wanted.get().strip();
    return all.stream()
        .filter(sheet -> sheet.strip().equalsIgnoreCase(name))
        .findFirst()
        .or(
            () ->
                name.matches("\\d{1,4}")
                    ? book.getSheet(Integer.parseInt(name) - 1).map(Sheet::getName)
                    : Optional.empty())
        .map(List::of)
        .orElseThrow(
            () ->
                Messages.refusal(
                    file,
                    "it has no sheet %s; set read.sheet to one of %s, or to its number from 1"
                        .formatted(Messages.quote(name), Messages.list(all))));
  }

  Cursor rows(String sheet) {
    Iterator<Row> rows = guarded(() -> book.findSheet(sheet).orElseThrow().openStream().iterator());
    return () -> guarded(() -> nextLine(rows));
  }

  @Override
  public void close() throws IOException {
    book.close();
  }

  private static Optional<Line> nextLine(Iterator<Row> rows) {
    while (rows.hasNext()) {
      Row row = rows.next();
      List<SheetCell> cells = row.stream().map(SheetCell::of).toList();
      int filled = cells.size();
      while (filled > 0 && cells.get(filled - 1).isBlank()) {
        filled--;
      }
      if (filled > 0) {
        return Optional.of(new Line(row.getRowNum(), cells.subList(0, filled)));
      }
    }
    return Optional.empty();
  }

  /** The library answers a damaged file with unchecked exceptions of many kinds. */
  private <T> T guarded(Step<T> step) {
    try {
      return step.run();
    } catch (IOException | RuntimeException e) {
      throw new RefusedException(
          "Cannot read %s: it is no ordinary xlsx workbook (%s); save it again as one"
              .formatted(file, Messages.quote(String.valueOf(e.getMessage()))),
          e);
    }
  }
}
