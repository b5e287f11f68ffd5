package dev.sluice.ingest.format;

import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.project.ReadSettings.Format;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.Reject;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Opens files as rows. */
public final class Formats {
  private static final byte[] GZIP_MAGIC = {0x1F, (byte) 0x8B};
  private static final int BUFFER_BYTES = 1 << 16;
  private static final String REJECTS = "the rejected rows";

  private Formats() {}

  /**
   * Returns the content of a gzip stream, and any other stream as it is. Reading a gzip that is cut
   * off or damaged fails with an {@link IOException}, which {@link #open} turns into a refusal.
   */
  public static InputStream decompress(InputStream stored) throws IOException {
    BufferedInputStream in = new BufferedInputStream(stored, BUFFER_BYTES);
    in.mark(GZIP_MAGIC.length);
    boolean gzip = Arrays.equals(in.readNBytes(GZIP_MAGIC.length), GZIP_MAGIC);
    in.reset();
    return gzip ? new GzipInput(in) : in;
  }

  /**
   * Reads up to the first row. Closing the result closes the stream; if this fails, it stays open.
   *
   * @param fileName tells the format unless the settings do, and stands in messages
   */
  public static RowSource open(
      InputStream plain, String fileName, Dataset dataset, ReadSettings read) throws IOException {
    if (read.format().isEmpty()
        && fileName.matches("(?i).*\\.(xlsx?|ods|zip|parquet|bz2|xz|zst|tar|tgz)(\\.gz)?")) {
      throw new RefusedException(
          ("Cannot read %s: this kind of file is not supported by this release of Sluice; deliver"
                  + " CSV, JSON, JSON Lines, GeoJSON or a log, plain or as gzip")
              .formatted(fileName));
    }
    Format format =
        format(fileName, read)
            .or(
                () ->
                    dataset.deliveries().stream()
                        .flatMap(entry -> format(entry.place().label(), entry.read()).stream())
                        .findFirst())
            .orElse(read.records().isPresent() ? Format.JSON : Format.CSV);
    Reader text = new StrictReader(plain, Charset.forName(read.encoding()));
    return switch (format) {
      case XLSX -> throw new RefusedException("Cannot read " + fileName + " in this release");
      case CSV -> CsvStart.open(fileName, new Lines(fileName, text), dataset, read);
      case JSON, GEOJSON ->
          new JsonSource(fileName, text, read, new JsonSplitter(fileName, format, dataset));
      case JSONL ->
          new LineSource(new Lines(fileName, text), new JsonSplitter(fileName, format, dataset));
      case LOG ->
          new LineSource(new Lines(fileName, text), new LogSplitter(fileName, dataset, read));
    };
  }

  /**
   * Reads rejected rows again under today's settings: one row for each, with its line. CSV keeps
   * its original header and delimiter.
   */
  public static RowSource reopen(
      Layout original, List<Reject> rejects, Dataset dataset, ReadSettings read) {
    return new RejectSource(
        rejects,
        switch (original.format()) {
          case CSV, XLSX -> RejectSource.csv(REJECTS, csvLayoutToday(original, dataset, read));
          case JSON, JSONL, GEOJSON -> new JsonSplitter(REJECTS, original.format(), dataset);
          case LOG -> new LogSplitter(REJECTS, dataset, read);
        });
  }

  private static Layout csvLayoutToday(Layout original, Dataset dataset, ReadSettings read) {
    if (read.header()) {
      return Layouts.byName(
          Format.CSV,
          original.fields(),
          original.delimiter(),
          dataset,
          cause -> new RefusedException("Cannot read " + REJECTS + ": " + cause));
    }
    int width = dataset.columns().size();
    while (width > original.fields().size() && dataset.columns().get(width - 1).optional()) {
      width--;
    }
    return Layouts.byPosition(width, original.delimiter(), dataset);
  }

  private static Optional<Format> format(String fileName, ReadSettings read) {
    return read.format()
        .or(() -> read.pattern().map(unused -> Format.LOG))
        .or(() -> byExtension(fileName));
  }

  private static Optional<Format> byExtension(String fileName) {
    // Rotation adds a number or a date, before gzip adds its own extension.
    String name =
        fileName.toLowerCase(Locale.ROOT).replaceFirst("([._-][\\d._-]*\\d)?(\\.gz)?$", "");
    return Optional.ofNullable(
        switch (name.contains(".") ? name.substring(name.lastIndexOf('.')) : "") {
          case ".csv", ".tsv", ".txt" -> Format.CSV;
          case ".json" -> Format.JSON;
          case ".jsonl", ".ndjson" -> Format.JSONL;
          case ".geojson" -> Format.GEOJSON;
          case ".log" -> Format.LOG;
          default -> null;
        });
  }
}
