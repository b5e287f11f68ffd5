package dev.sluice.ingest.format;

import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.project.ReadSettings.Format;
import dev.sluice.schemas.row.Layout;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the header and the delimiter of a CSV file: those that fit the dataset's columns. */
final class CsvStart {
  private static final int SAMPLE_LINES = 100;
  private static final int SAMPLE_CHARS = 1 << 20;
  private static final int MAX_FIELDS = 20_000;
  private static final int MIN_WIDTH_UNLIKE_A_TITLE = 3;
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([^\"])\"?[,;\\s]*");

  /** A line that could be the header, as one delimiter splits it. */
  private record Candidate(
      int line, String delimiter, List<String> fields, int width, Wanted.Fit fit) {
    static final Comparator<Candidate> BY_FIT =
        Comparator.comparingInt((Candidate candidate) -> candidate.fit().matches())
            .thenComparingInt(candidate -> -candidate.line())
            .thenComparingInt(Candidate::width);
  }

  private final String file;
  private final Lines lines;
  private final Dataset dataset;
  private final ReadSettings read;
  private final List<Wanted> wanted;
  private final List<String> sample = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private List<String> delimiters;

  /** The index of the first line after Excel's {@code sep=} line. */
  private int first;

  private CsvStart(String file, Lines lines, Dataset dataset, ReadSettings read) {
    this.file = file;
    this.lines = lines;
    this.dataset = dataset;
    this.read = read;
    this.wanted = Wanted.by(dataset);
    // The first is taken for a file of one column, where nothing tells them apart.
    this.delimiters =
        file.matches("(?i).*\\.tsv(\\.gz)?") || read.decimal().equals(Optional.of(","))
            ? List.of("\t", ";", ",", "|")
            : List.of(",", ";", "\t", "|");
  }

  /** Reads up to the first row, and returns the rows. */
  static RowSource open(String file, Lines lines, Dataset dataset, ReadSettings read)
      throws IOException {
    CsvStart start = new CsvStart(file, lines, dataset, read);
    Layout layout = start.layout();
    start.notes.addAll(Layouts.notes(layout));
    return new CsvRows(lines, layout, start.notes);
  }

  private Layout layout() throws IOException {
    takeSample();
    Matcher separator = SEPARATOR_LINE.matcher(sample.isEmpty() ? "" : sample.get(0));
    if (separator.matches()) {
      delimiters = List.of(separator.group(1));
      first = 1;
    }
    delimiters = read.delimiter().map(List::of).orElse(delimiters);
    if (sample.stream().skip(first).allMatch(CsvStart::isEmpty) && sample.size() < SAMPLE_LINES) {
      skipLines(sample.size());
      return Layouts.byPosition(Format.CSV, dataset.columns().size(), delimiters.get(0), dataset);
    }
    Layout layout =
        !read.fields().isEmpty()
            ? withGivenFields()
            : read.header() ? readHeader() : withoutHeader();
    if (read.delimiter().isEmpty()
        && layout.fields().size() > 1
        && !layout.delimiter().equals(",")) {
      notes.add("The fields are separated by " + Messages.quote(layout.delimiter()) + ".");
    }
    return layout;
  }

  private void takeSample() throws IOException {
    boolean more = true;
    while (more && lines.lastLine() < SAMPLE_LINES && lines.sizeChars() < SAMPLE_CHARS) {
      more = lines.skipLine();
    }
    sample.addAll((lines.text() + "\n").lines().toList());
    lines.rewind();
  }

  private Layout readHeader() throws IOException {
    Candidate header = findHeader();
    Layout layout =
        Layouts.byName(
            Format.CSV,
            header.fields(),
            header.delimiter(),
            dataset,
            cause -> Messages.refusal(file, header.line() + 1L, cause));
    List<String> titles =
        sample.subList(first, header.line()).stream().filter(line -> !isEmpty(line)).toList();
    if (!titles.isEmpty()) {
      if (titles.stream().allMatch(title -> looksLikeRow(title, header))) {
        throw Messages.refusal(
            file,
            header.line() + 1L,
            "the lines above this header look like rows, not like a title; move the header to the top or remove them");
      }
      notes.addAll(Messages.skippedAbove(header.line() + 1L, titles));
    }
    long headerLines = (String.join(" ", header.fields()) + " ").lines().count();
    skipLines(header.line() + headerLines);
    return layout;
  }

  /** Returns the first line that has every needed column, or else the one that has the most. */
  private Candidate findHeader() {
    List<Candidate> candidates = new ArrayList<>();
    for (int line = first; line < sample.size(); line++) {
      if (!isEmpty(sample.get(line))) {
        Candidate best = bestSplit(line);
        if (best.fit().isHeader()) {
          return best;
        }
        candidates.add(best);
      }
    }
    return candidates.stream()
        .max(Candidate.BY_FIT)
        .orElseThrow(
            () ->
                Messages.refusal(
                    file, 1, "there is no header in the first " + SAMPLE_LINES + " lines"));
  }

  private Candidate bestSplit(int line) {
    String text = String.join("\n", sample.subList(line, sample.size()));
    List<Candidate> splits = new ArrayList<>();
    for (String delimiter : delimiters) {
      CsvFields fields = new CsvFields(delimiter);
      boolean parsed =
          fields.parseLeniently(new StringReader(text)) || fields.parseIrregular(sample.get(line));
      if (fields.count() > MAX_FIELDS) {
        throw Messages.refusal(
            file, line + 1L, "the line has more than " + MAX_FIELDS + " fields; check read.format");
      }
      FieldNames names = new FieldNames(parsed ? fields.texts() : List.of(sample.get(line)));

      splits.add(
          new Candidate(
              line,
              delimiter,
              names.names(),
              parsed ? fields.count() : 0,
              Wanted.fit(wanted, names)));
    }
    return Collections.max(splits, Candidate.BY_FIT);
  }

  private static boolean looksLikeRow(String line, Candidate header) {
    CsvFields fields = new CsvFields(header.delimiter());
    return header.fields().size() >= MIN_WIDTH_UNLIKE_A_TITLE
        && fields.parseIrregular(line)
        && fields.filled() == header.fields().size()
        && fields.texts().stream().noneMatch(String::isBlank);
  }

  /** Takes the names from {@code read.fields}, and passes over the file's own. */
  private Layout withGivenFields() throws IOException {
    String delimiter = delimiterFor(read.fields().size(), sampleRows()).orElse(delimiters.get(0));
    skipLines(first);
    if (read.header()) {
      skipLines(sample.stream().skip(first).takeWhile(CsvStart::isEmpty).count() + 1);
    }
    return Layouts.byName(
        Format.CSV,
        read.fields(),
        delimiter,
        dataset,
        cause -> Messages.refusal(file, "with read.fields, " + cause));
  }

  /** Takes the most columns that the rows have fields for. Those that are not needed may lack. */
  private Layout withoutHeader() throws IOException {
    int columns = dataset.columns().size();
    if (dataset.instruction().isPresent()
        && Layouts.byPosition(Format.CSV, columns, ",", dataset).instructionCell()
            == Layout.LACKING) {
      throw Messages.refusal(
          file,
          1,
          "without a header, fields go by position; list the instruction '%s' under columns, in its place"
              .formatted(dataset.instruction().get()));
    }
    skipLines(first);
    Map<String, List<CsvFields>> rows = sampleRows();
    for (int width = columns; width > 0; width--) {
      Optional<String> delimiter = delimiterFor(width, rows);
      if (delimiter.isPresent()) {
        return Layouts.byPosition(Format.CSV, width, delimiter.get(), dataset);
      }
      Column last = dataset.columns().get(width - 1);
      if (!last.optional()
          || wanted.get(width - 1).needed()
          || dataset.instruction().equals(Optional.of(last.name()))) {
        break;
      }
    }
    if (delimiters.size() == 1) {
      return Layouts.byPosition(Format.CSV, columns, delimiters.get(0), dataset);
    }
    throw Messages.refusal(
        file,
        first + 1L,
        "no delimiter splits %s into the dataset's %d columns; set read.delimiter, and list a column for every field"
            .formatted(Messages.quote(sample.get(first)), columns));
  }

  private Optional<String> delimiterFor(int width, Map<String, List<CsvFields>> rows) {
    Map<String, Long> fitting = new LinkedHashMap<>();
    rows.forEach(
        (delimiter, split) ->
            fitting.put(delimiter, split.stream().filter(row -> row.fits(width)).count()));
    long most = Collections.max(fitting.values());
    List<String> best =
        delimiters.stream()
            .filter(delimiter -> fitting.getOrDefault(delimiter, 0L) == most)
            .toList();
    if (width == 1) {
      // Any delimiter that the file lacks gives one field, so the count proves nothing.
      return Optional.of(delimiters.get(0))
          .filter(unused -> dataset.columns().size() == 1 || best.size() == delimiters.size());
    }
    if (most > 0 && best.size() > 1) {
      throw Messages.refusal(
          file,
          first + 1L,
          "each of " + Messages.list(best) + " could be the delimiter; set read.delimiter");
    }
    return most == 0 ? Optional.empty() : Optional.of(best.get(0));
  }

  private Map<String, List<CsvFields>> sampleRows() {
    Map<String, List<CsvFields>> rows = new LinkedHashMap<>();
    delimiters.forEach(delimiter -> rows.put(delimiter, sampleRows(delimiter)));
    return rows;
  }

  private List<CsvFields> sampleRows(String delimiter) {
    List<CsvFields> rows = new ArrayList<>();
    StringBuilder record = new StringBuilder();
    for (String line : sample.subList(first, sample.size())) {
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

  private void skipLines(long count) throws IOException {
    for (long i = 0; i < count; i++) {
      lines.skipLine();
    }
  }

  private static boolean isEmpty(String line) {
    return line.chars().allMatch(c -> " \t,;|\"".indexOf(c) >= 0);
  }
}
