package dev.sluice.ingest.format;

import static java.util.stream.Collectors.groupingBy;

import dev.sluice.ingest.origin.Origin;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.project.ReadSettings.Format;
import dev.sluice.schemas.row.RawRowReader;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * What a sample file looks like, found without a dataset to go by. These are guesses, for a draft
 * that a person reads.
 *
 * @param fields the name of each field, which is blank for one that has none
 * @param remarks what that person should check
 */
public record Survey(Format format, ReadSettings read, List<String> fields, List<String> remarks) {
  private static final int SAMPLE_ROWS = 100;
  private static final int SAMPLE_CHARS = 1 << 20;
  private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");

  /** A number or a date, but not a year, which may well head a column. */
  private static final String DATUM = "(?!(19|20)\\d\\d$)[-+]?\\d[\\d.,:/ T-]*";

  /** Reads the origin several times. */
  public static Survey of(Origin origin) throws IOException {
    ReadSettings plain = ReadSettings.DEFAULT;
    Optional<Format> known = reading(origin, plain, file -> Formats.format(file, plain));
    if (known.equals(Optional.of(Format.XLSX))) {
      return reading(origin, plain, Survey::workbook);
    }
    String encoding = encoding(origin);
    ReadSettings read = plain.with(draft -> draft.encoding = encoding);
    String start = reading(origin, read, file -> start(file, read));
    Format format =
        known.orElse(
            start.stripLeading().matches("(?s)[\\[{]\\s*[\"{].*") ? Format.JSON : Format.CSV);
    Survey survey =
        switch (format) {
          case CSV, XLSX -> csv(origin.name(), start, read);
          case JSON, JSONL, GEOJSON -> json(origin, format, read);
          case LOG -> log(origin.name(), start, read);
        };
    ReadSettings found =
        known.isPresent()
            ? survey.read
            : survey.read.with(draft -> draft.format = Optional.of(format));
    List<String> remarks = new ArrayList<>(survey.remarks);
    if (encoding.equals("windows-1252") || encoding.equals("ISO-8859-1")) {
      remarks.add(
          "The file is not UTF-8, and its encoding is a guess: look at its accented letters.");
    }
    return new Survey(format, found, survey.fields, remarks);
  }

  /** Returns a dataset that takes each of the given fields as it stands. */
  public static Dataset asText(List<String> fields, ReadSettings read) {
    List<Column> columns =
        fields.stream()
            .map(
                field ->
                    new Column(
                        field,
                        ColumnType.of(ColumnType.Kind.TEXT),
                        List.of(),
                        Optional.empty(),
                        true,
                        true,
                        Optional.empty(),
                        Column.Cleaning.DEFAULT,
                        Column.Rules.NONE))
            .toList();
    return Dataset.plain("sample", Mode.APPEND, List.of(), columns, read);
  }

  /** Returns whether a column of that name takes the field without a {@code from}. */
  public static boolean fills(String field, String column) {
    return FieldNames.alike(field, column);
  }

  private interface Work<T> {
    T run(Unpacked file) throws IOException;
  }

  private static <T> T reading(Origin origin, ReadSettings read, Work<T> work) throws IOException {
    try (InputStream stored = origin.open();
        Unpacked file = Unpacked.of(stored, origin.name(), read)) {
      return work.run(file);
    }
  }

  private static String encoding(Origin origin) throws IOException {
    int first = reading(origin, ReadSettings.DEFAULT, file -> file.plain().read());
    for (String encoding : first >= 0xFE ? List.of("UTF-16") : List.of("UTF-8", "windows-1252")) {
      try {
        reading(
            origin,
            ReadSettings.DEFAULT,
            file ->
                new InputStreamReader(file.plain(), Charset.forName(encoding).newDecoder())
                    .transferTo(Writer.nullWriter()));
        return encoding;
      } catch (CharacterCodingException e) {
        // The next one may fit.
      }
    }
    return "ISO-8859-1";
  }

  private static String start(Unpacked file, ReadSettings read) throws IOException {
    char[] start = new char[SAMPLE_CHARS];
    return new String(start, 0, IOUtils.read(Formats.text(file, read), start));
  }

  /** The delimiter is the one that gives the most lines the same number of fields. */
  private static Survey csv(String file, String start, ReadSettings read) {
    List<String> lines =
        start.lines().filter(line -> !line.matches("(?i)\"?sep=.*")).limit(SAMPLE_ROWS).toList();
    String delimiter =
        Collections.max(DELIMITERS, Comparator.comparingLong(one -> regularity(split(lines, one))));
    List<List<String>> rows = split(lines, delimiter);
    Survey survey =
        table(file, Format.CSV, rows, read.with(draft -> draft.delimiter = Optional.of(delimiter)));
    int width = survey.fields.size();
    long shortRows =
        rows.stream()
            .dropWhile(row -> row.size() < width)
            .filter(row -> row.size() > 1 && row.size() < width)
            .count();
    // A single short row is more likely a fault.
    return shortRows < 2
        ? survey
        : new Survey(
            Format.CSV, survey.read.with(draft -> draft.pad = true), survey.fields, survey.remarks);
  }

  private static List<List<String>> split(List<String> lines, String delimiter) {
    List<List<String>> rows = new ArrayList<>();
    for (CsvFields fields : CsvFields.ofSample(lines, delimiter)) {
      rows.add(
          Stream.concat(fields.texts().stream(), Stream.generate(() -> ""))
              .limit(fields.count())
              .toList());
    }
    return rows;
  }

  private static long regularity(List<List<String>> rows) {
    return rows.stream()
        .map(List::size)
        .filter(width -> width > 1)
        .collect(groupingBy(width -> width, Collectors.counting()))
        .entrySet()
        .stream()
        .mapToLong(widths -> widths.getValue() * SAMPLE_CHARS + widths.getKey())
        .max()
        .orElse(0);
  }

  private static Survey workbook(Unpacked file) throws IOException {
    try (Workbook book = Workbook.open(file, ReadSettings.DEFAULT)) {
      List<String> sheets = book.sheets(Optional.empty());
      Map<String, List<List<String>>> samples = new LinkedHashMap<>();
      sheets.forEach(
          sheet ->
              samples.put(sheet, book.sample(sheet).stream().map(Workbook.Line::texts).toList()));
      // The first sheet may be a cover.
      Optional<String> chosen =
          samples.entrySet().stream()
              .filter(
                  sample -> sample.getValue().stream().filter(row -> row.size() > 1).count() > 1)
              .map(Map.Entry::getKey)
              .findFirst()
              .or(() -> sheets.stream().findFirst());
      return table(
          file.name(),
          Format.XLSX,
          chosen.map(samples::get).orElse(List.of()),
          ReadSettings.DEFAULT.with(
              draft -> draft.sheet = chosen.filter(sheet -> sheets.size() > 1)));
    }
  }

  /** The header is the first row that fills over half as many cells as the fullest. */
  private static Survey table(
      String file, Format format, List<List<String>> rows, ReadSettings read) {
    long fullest = rows.stream().mapToLong(Survey::filled).max().orElse(0);
    List<String> header =
        rows.stream()
            .filter(row -> filled(row) * 2 > fullest)
            .findFirst()
            .orElseThrow(() -> Messages.refusal(file, "it is empty"))
            .stream()
            .map(String::strip)
            .toList();
    if (header.stream().anyMatch(cell -> cell.matches(DATUM))) {
      int width =
          format == Format.CSV
              ? header.size()
              : rows.stream().mapToInt(List::size).max().orElseThrow();
      return new Survey(
          format,
          read.with(draft -> draft.header = false),
          IntStream.rangeClosed(1, width).mapToObj(i -> "column_" + i).toList(),
          List.of(
              "The first row looks like data, not like a header: give the columns their names."));
    }
    Map<String, Integer> counts = new HashMap<>();
    List<String> distinct =
        header.stream()
            .map(
                field ->
                    field.isEmpty() || counts.merge(field, 1, Integer::sum) == 1
                        ? field
                        : field + "_" + counts.get(field))
            .toList();
    return distinct.equals(header)
        ? new Survey(format, read, header, List.of())
        : new Survey(
            format,
            read.with(draft -> draft.fields = distinct),
            distinct,
            List.of("The header repeats a name, so fields go by their position."));
  }

  private static long filled(List<String> row) {
    return row.stream().filter(cell -> !cell.isBlank()).count();
  }

  private static Survey json(Origin origin, Format format, ReadSettings read) throws IOException {
    JsonSplitter splitter = new JsonSplitter(origin.name(), format, asText(List.of(), read));
    Optional<String> inner =
        reading(
            origin,
            read,
            file -> {
              Reader text = Formats.text(file, read);
              if (format == Format.JSONL) {
                count(new LineSource(new Lines(file.name(), text), splitter));
                return Optional.empty();
              }
              JsonSource source = new JsonSource(file.name(), text, read, splitter);
              try {
                // A lone object that holds an array of objects is their wrapper.
                return count(source) == 1 ? source.otherArray() : Optional.empty();
              } catch (LateCrsException e) {
                return Optional.empty(); // All features have been seen.
              } catch (RefusedException tooLarge) {
                return Optional.of(source.otherArray().orElseThrow(() -> tooLarge));
              }
            });
    return inner.isPresent() && read.records().isEmpty() && !splitter.fields().contains("geometry")
        ? json(origin, format, read.with(draft -> draft.records = inner))
        : new Survey(format, read, splitter.fields(), List.of());
  }

  private static long count(RowSource rows) throws IOException {
    long count = 0;
    for (RawRowWriter out = new RawRowWriter(); rows.next(out); out.drain()) {
      count++;
    }
    return count;
  }

  private static Survey log(String file, String start, ReadSettings read) {
    String line = start.strip().lines().findFirst().orElse("");
    for (String pattern : List.of("combined", "common")) {
      ReadSettings withPattern = read.with(draft -> draft.pattern = Optional.of(pattern));
      LogSplitter splitter = new LogSplitter(file, asText(List.of("host"), read), withPattern);
      RawRowWriter out = new RawRowWriter();
      splitter.write(1, line, out);
      RawRowReader row = new RawRowReader(out.drain());
      if (row.next() && row.unreadable().isEmpty()) {
        return new Survey(Format.LOG, withPattern, splitter.layout().fields(), List.of());
      }
    }
    throw Messages.refusal(
        file, "it is no web server's log; write its dataset by hand, with a read.pattern");
  }
}
