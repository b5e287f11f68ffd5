package dev.sluice.ingest.dido;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.sluice.ingest.origin.Origins;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.ProjectFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One of the small files, separated by semicolons, in which DiDo describes data. */
record Sheet(String file, List<String> header, List<Line> lines) {

  /** One row, with stripped cells by the name of their column. */
  record Line(String place, Map<String, String> cells) {
    String cell(String column) {
      return cells.getOrDefault(column, "");
    }

    ConfigurationException error(String message) {
      return new ConfigurationException(place + ": " + message);
    }
  }

  /** Reads a supplier's file or an object in a bucket, whose header follows so many lines. */
  static Sheet read(Path project, String file, int skippedLines) {
    return of(file, records(file, text(project, file), ';'), skippedLines, String::strip);
  }

  /**
   * Reads one of the project's own files, however a spreadsheet saved it: the header is the first
   * row that has the given column, in any letter case and with any usual delimiter.
   */
  static Sheet find(Path project, String file, String column) {
    String text = text(project, file);
    Matcher header =
        Pattern.compile(
                "(?im)^(?:[^\\r\\n]*([;,\\t]))?[\" ]*%s[\" ]*(?:([;,\\t])|$)".formatted(column))
            .matcher(text);
    if (!header.find() || (header.group(1) == null && header.group(2) == null)) {
      return read(project, file, 0);
    }
    char delimiter = header.group(header.group(1) == null ? 2 : 1).charAt(0);
    long linesAbove = text.substring(0, header.start()).lines().count();
    return of(file, records(file, text, delimiter), linesAbove, Sheet::normalize);
  }

  private static Sheet of(
      String file, List<CsvRecord> all, long skippedLines, UnaryOperator<String> spelling) {
    List<CsvRecord> records =
        all.stream().filter(record -> record.getStartingLineNumber() > skippedLines).toList();
    if (records.isEmpty()) {
      throw new ConfigurationException(
          file + ": There is no header" + (skippedLines > 0 ? " after line " + skippedLines : ""));
    }
    // Projects name a column that has no name as pandas does.
    List<String> names = records.get(0).getFields();
    List<String> header =
        IntStream.range(0, names.size())
            .mapToObj(i -> names.get(i).isBlank() ? "Unnamed: " + i : spelling.apply(names.get(i)))
            .toList();
    return new Sheet(
        file, header, records.stream().skip(1).map(record -> line(file, header, record)).toList());
  }

  /** Turns a name of a column or an attribute into the one that DiDo uses. */
  static String normalize(String name) {
    return name.toLowerCase(Locale.ROOT)
        .replaceAll("[^a-z0-9_]+", "_")
        .replaceFirst("^[^a-z]+", "")
        .replaceFirst("_+$", "");
  }

  Sheet requiring(Collection<String> columns) {
    for (String column : columns) {
      if (!header.contains(column)) {
        throw new ConfigurationException(
            "%s: The header lacks '%s'; it has: %s"
                .formatted(file, column, String.join(", ", header)));
      }
    }
    return this;
  }

  private static Line line(String file, List<String> header, CsvRecord record) {
    Map<String, String> cells = new LinkedHashMap<>();
    Line line = new Line(file + ", line " + record.getStartingLineNumber(), cells);
    for (int i = 0; i < record.getFieldCount(); i++) {
      if (i < header.size()) {
        cells.put(header.get(i), record.getField(i).strip());
      } else if (!record.getField(i).isBlank()) {
        throw line.error(
            "The row has more cells than the header; put quotes around a cell that holds the delimiter");
      }
    }
    return line;
  }

  private static List<CsvRecord> records(String file, String text, char delimiter) {
    try {
      return CsvReader.builder()
          .fieldSeparator(delimiter)
          .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
          .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
          .ofCsvRecord(text)
          .stream()
          .filter(record -> !record.getFields().stream().allMatch(String::isBlank))
          .toList();
    } catch (CsvParseException e) {
      throw new ConfigurationException("Cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  private static String text(Path project, String file) {
    if (!file.contains("://")) {
      return ProjectFolder.text(project.resolve(file));
    }
    try (InputStream in = Origins.named(file, List.of()).open()) {
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(in.readAllBytes()))
          .toString()
          .replaceFirst("^\uFEFF", "");
    } catch (IOException e) {
      throw new ConfigurationException("Cannot read " + file + " as UTF-8: " + e.getMessage(), e);
    }
  }
}
