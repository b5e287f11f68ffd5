package dev.sluice.ingest.format;

import dev.sluice.ingest.format.Workbook.Line;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.project.ReadSettings.Format;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of the first sheet that has a dataset's columns, below its header. */
final class SheetRows implements RowSource {
  private static final int SAMPLE_ROWS = 100;

  /** A row that could be the header. */
  private record Header(String sheet, Line line, Wanted.Fit fit) {}

  private final Workbook book;
  private final Workbook.Cursor rows;
  private final Layout layout;
  private final Set<Integer> used;
  private final List<String> notes = new ArrayList<>();
  private long overlongRows;

  private SheetRows(Workbook book, Dataset dataset, ReadSettings read) {
    this.book = book;
    List<String> sheets = book.sheets(read.sheet());
    boolean named = read.header() && read.fields().isEmpty();
    Optional<Header> header = named ? findHeader(sheets, Wanted.by(dataset)) : Optional.empty();
    Optional<String> sheet = header.map(Header::sheet).or(() -> sheets.stream().findFirst());
    rows = sheet.map(book::rows).orElse(Optional::empty);
    if (header.isPresent()) {
      layout = byName(header.get().line.texts(), header.get().line.number(), sheets, dataset);
      skipTitles(header.get().line);
    } else if (read.fields().isEmpty()) {
      layout = Layouts.byPosition(Format.XLSX, dataset.columns().size(), ",", dataset);
    } else {
      layout = byName(read.fields(), 1, sheets, dataset);
      if (read.header()) {
        rows.next();
      }
    }
    used = Layouts.usedCells(layout);
    notes.addAll(Layouts.notes(layout));
    if (sheets.size() > 1) {
      notes.add(
          "Of the sheets %s, only %s is loaded; read.sheet chooses another."
              .formatted(Messages.list(sheets), Messages.quote(sheet.orElseThrow())));
    }
  }

  /** Takes over the workbook. */
  static RowSource open(Workbook book, Dataset dataset, ReadSettings read) throws IOException {
    try {
      return new SheetRows(book, dataset, read);
    } catch (RuntimeException e) {
      book.close();
      throw e;
    }
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public boolean next(RawRowWriter out) {
    Optional<Line> next = rows.next();
    next.ifPresent(line -> write(line, out));
    return next.isPresent();
  }

  @Override
  public List<String> notes() {
    List<String> all = new ArrayList<>(notes);
    if (overlongRows > 0) {
      all.add("Rows with cells past the last field, which are not loaded: " + overlongRows + ".");
    }
    return all;
  }

  @Override
  public void close() throws IOException {
    book.close();
  }

  private void write(Line line, RawRowWriter out) {
    int width = layout.fields().size();
    overlongRows += line.cells().size() > width ? 1 : 0;
    List<SheetCell> cells =
        IntStream.range(0, width)
            .mapToObj(i -> i < line.cells().size() ? line.cells().get(i) : SheetCell.EMPTY)
            .toList();
    for (int i = 0; i < width; i++) {
      if (cells.get(i).kind() == SheetCell.Kind.UNCOMPUTED && used.contains(i)) {
        throw Messages.refusal(
            book.file(),
            line.number(),
            "the formula under %s has no saved result; open the workbook and save it again"
                .formatted(Messages.quote(layout.fields().get(i))));
      }
    }
    if (width > 1
        && cells.get(0).text().equals(layout.fields().get(0))
        && line.texts().equals(layout.fields())) {
      throw Messages.refusal(
          book.file(),
          line.number(),
          "the row is a header; remove it, or if it is the only one, set read.header to true");
    }
    SheetCell.write(line.number(), cells, out);
  }

  /** Returns the first row that has every needed column, or else the one that has the most. */
  private Optional<Header> findHeader(List<String> sheets, List<Wanted> wanted) {
    Optional<Header> best = Optional.empty();
    for (String sheet : sheets) {
      Workbook.Cursor cursor = book.rows(sheet);
      for (Line line :
          Stream.generate(cursor::next).limit(SAMPLE_ROWS).flatMap(Optional::stream).toList()) {
        Header header = new Header(sheet, line, Wanted.fit(wanted, new FieldNames(line.texts())));
        if (header.fit.isHeader()) {
          return Optional.of(header);
        }
        if (best.isEmpty() || header.fit.matches() > best.get().fit.matches()) {
          best = Optional.of(header);
        }
      }
    }
    return best;
  }

  private Layout byName(List<String> fields, long line, List<String> sheets, Dataset dataset) {
    String advice =
        sheets.size() > 1 ? ". The sheets, for read.sheet, are " + Messages.list(sheets) : "";
    return Layouts.byName(
        Format.XLSX,
        fields,
        ",",
        dataset,
        cause -> Messages.refusal(book.file(), line, cause + advice));
  }

  private void skipTitles(Line header) {
    List<String> titles = new ArrayList<>();
    for (Line line = rows.next().orElseThrow();
        !line.equals(header);
        line = rows.next().orElseThrow()) {
      titles.add(String.join(" ", line.texts()).strip());
    }
    notes.addAll(Messages.skippedAbove(header.number(), titles));
  }
}
