package dev.sluice.ingest.format;

import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Place;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.project.ReadSettings.Format;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.Reject;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Opens files as rows. */
public final class Formats {
  private static final String REJECTS = "the rejected rows";

  private static final String TEXT_START = "(?s)(\\xEF\\xBB\\xBF)?\\s*";

  /** An array of objects, or an object that is spread over lines, is not JSON Lines. */
  private static final String JSON_DOCUMENT = TEXT_START + "(\\[\\s*\\{|\\{\\R\\s*\").*";

  private static final String JSON_RECORD = TEXT_START + "\\{ *\".*";

  private Formats() {}

  /** Reads up to the first row. */
  public static RowSource open(Unpacked file, Dataset dataset, ReadSettings read)
      throws IOException {
    Format format = format(file, dataset, read);
    RowSource rows =
        Sieve.open(
            file.name(), asRead(dataset, read), read, wider -> open(file, format, wider, read));
    return new RowLimit(rows, read.maxRows().orElse(Long.MAX_VALUE), file.notes());
  }

  /**
   * Reads rejected rows again under today's settings, each with its line. A table keeps its
   * original header and delimiter.
   */
  public static RowSource reopen(
      Layout original, List<Reject> rejects, Dataset dataset, ReadSettings read)
      throws IOException {
    return Sieve.open(
        REJECTS,
        asRead(dataset, read),
        read,
        wider ->
            new RejectSource(
                rejects,
                switch (original.format()) {
                  case CSV ->
                      RejectSource.csv(REJECTS, layoutToday(original, wider, read), read.pad());
                  case XLSX -> SheetCell.splitter(layoutToday(original, wider, read));
                  case JSON, JSONL, GEOJSON -> json(REJECTS, original.format(), wider, read);
                  case LOG -> new LogSplitter(REJECTS, wider, read);
                }));
  }

  /** Returns the format that the settings, the content or the name tell, if one does. */
  static Optional<Format> format(Unpacked file, ReadSettings read) throws IOException {
    String name = file.name();
    if (read.format().isEmpty()
        && !file.isWorkbook()
        && name.matches(
            "(?is).*\\.(xlsb?|ods|parquet|7z|bz2|xz|zst|tar|tgz)(\\.gz)?|.*\\.zip/.*\\.(zip|gz)")) {
      throw Messages.refusal(
          name,
          "Sluice does not read this kind of file; deliver CSV, xlsx, JSON, JSON Lines, GeoJSON or"
              + " a log, plain or packed once as gzip or zip");
    }
    Optional<Format> named = file.isWorkbook() ? Optional.of(Format.XLSX) : format(name, read);
    return named.equals(Optional.of(Format.JSONL)) && holdsDocuments(file.peek(), read)
        ? Optional.of(Format.JSON)
        : named;
  }

  /** Tells whether what is called JSON Lines is a document, or has a wrapper on each line. */
  private static boolean holdsDocuments(String start, ReadSettings read) {
    return (read.format().isEmpty() && start.matches(JSON_DOCUMENT))
        || read.records()
            .filter(path -> start.contains('"' + path.split("\\.", -1)[0] + '"'))
            .isPresent();
  }

  private static Dataset asRead(Dataset dataset, ReadSettings read) {
    return read.instruction() ? dataset : dataset.withoutInstruction();
  }

  static Reader text(Unpacked file, ReadSettings read) {
    return new StrictReader(file.plain(), Charset.forName(read.encoding()));
  }

  private static Format format(Unpacked file, Dataset dataset, ReadSettings read)
      throws IOException {
    Optional<Format> known =
        format(file, read)
            .or(
                () ->
                    dataset.deliveries().stream()
                        .filter(entry -> entry.place() instanceof Place.Files)
                        .flatMap(entry -> format(entry.place().label(), entry.read()).stream())
                        .filter(
                            format -> format != Format.XLSX) // A workbook is known by its content.
                        .findFirst());
    if (known.isPresent()) {
      return known.get();
    }
    String start = file.peek();
    if (read.records().isPresent() || start.matches(JSON_DOCUMENT)) {
      return Format.JSON;
    }
    return start.matches(JSON_RECORD) ? Format.JSONL : Format.CSV;
  }

  private static RowSource open(Unpacked file, Format format, Dataset dataset, ReadSettings read)
      throws IOException {
    String name = file.name();
    Reader text = text(file, read);
    return switch (format) {
      case CSV -> CsvStart.open(name, new Lines(name, text), dataset, read);
      case XLSX -> SheetRows.open(Workbook.open(file, read), dataset, read);
      case JSON, GEOJSON -> new JsonSource(name, text, read, json(name, format, dataset, read));
      case JSONL -> new LineSource(new Lines(name, text), json(name, format, dataset, read));
      case LOG -> new LineSource(new Lines(name, text), new LogSplitter(name, dataset, read));
    };
  }

  private static JsonSplitter json(String file, Format format, Dataset dataset, ReadSettings read) {
    JsonSplitter splitter = new JsonSplitter(file, format, dataset);
    read.crs().ifPresent(splitter::assumeCrs);
    return splitter;
  }

  private static Layout layoutToday(Layout original, Dataset dataset, ReadSettings read) {
    if (read.header() || !read.fields().isEmpty()) {
      return Layouts.byName(
          original.format(),
          original.fields(),
          original.delimiter(),
          dataset,
          cause -> Messages.refusal(REJECTS, cause));
    }
    int width = dataset.columns().size();
    while (width > original.fields().size() && dataset.columns().get(width - 1).optional()) {
      width--;
    }
    return Layouts.byPosition(original.format(), width, original.delimiter(), dataset);
  }

  private static Optional<Format> format(String fileName, ReadSettings read) {
    return read.format()
        .or(() -> read.pattern().map(unused -> Format.LOG))
        .or(() -> byExtension(fileName));
  }

  private static Optional<Format> byExtension(String fileName) {
    // Rotation adds a number or a date, before gzip adds its own extension.
    String name =
        fileName.toLowerCase(Locale.ROOT).replaceFirst("([._-][\\d._-]*\\d)?(\\.gz|\\.zip)?$", "");
    return Optional.ofNullable(
        switch (name.contains(".") ? name.substring(name.lastIndexOf('.')) : "") {
          case ".csv", ".tsv", ".txt" -> Format.CSV;
          case ".json" -> Format.JSON;
          case ".jsonl", ".ndjson" -> Format.JSONL;
          case ".geojson" -> Format.GEOJSON;
          case ".xlsx", ".xlsm" -> Format.XLSX;
          case ".log" -> Format.LOG;
          default -> null;
        });
  }
}
