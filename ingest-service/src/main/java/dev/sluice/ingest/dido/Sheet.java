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

  /** Reads a file or an object in a bucket, whose header follows so many lines. */
  static Sheet read(Path project, String file, int skippedLines) {
    List<CsvRecord> records =
        records(file, text(project, file)).stream()
            .filter(
                record ->
                    record.getStartingLineNumber() > skippedLines
                        && !record.getFields().stream().allMatch(String::isBlank))
            .toList();
    if (records.isEmpty()) {
      throw new ConfigurationException(
          "%s: There is no header after line %d".formatted(file, skippedLines));
    }
    // Projects name a column that has no name as pandas does.
    List<String> names = records.get(0).getFields();
    List<String> header =
        IntStream.range(0, names.size())
            .mapToObj(i -> names.get(i).isBlank() ? "Unnamed: " + i : names.get(i).strip())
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
            "The row has more cells than the header; put quotes around a cell that holds a semicolon");
      }
    }
    return line;
  }

  private static List<CsvRecord> records(String file, String text) {
    try {
      return CsvReader.builder()
          .fieldSeparator(';')
          .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
          .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
          .ofCsvRecord(text)
          .stream()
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
