package dev.sluice.ingest.singer.csv;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.sluice.ingest.singer.protocol.Config;
import dev.sluice.schemas.row.type.Excerpt;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * How the files are spelled.
 *
 * @param escapeFormulas whether text that a spreadsheet would compute starts with an apostrophe
 */
record CsvStyle(char delimiter, char quote, boolean escapeFormulas) {
  static CsvStyle read(Config config) {
    CsvStyle style =
        new CsvStyle(
            character(config, "delimiter", ","),
            character(config, "quotechar", "\""),
            config.flag("escape_formulas", false));
    if (style.delimiter == style.quote) {
      throw config.refuse("quotechar", "it must differ from the delimiter");
    }
    return style;
  }

  /** Returns a writer that quotes an empty string, and leaves a null bare. */
  CsvWriter create(Path file) throws IOException {
    return CsvWriter.builder()
        .fieldSeparator(delimiter)
        .quoteCharacter(quote)
        .commentCharacter('\0')
        .quoteStrategy(QuoteStrategies.EMPTY)
        .build(file, StandardOpenOption.CREATE_NEW);
  }

  CsvReader<CsvRecord> open(Path file) throws IOException {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .quoteCharacter(quote)
        .commentCharacter('\0')
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(Integer.MAX_VALUE - 8)
        .build(
            CsvRecordHandler.of(
                handler ->
                    handler
                        .maxFields(Integer.MAX_VALUE - 8)
                        .maxRecordSize(Integer.MAX_VALUE - 8)
                        .maxFieldSize(Integer.MAX_VALUE - 8)),
            file);
  }

  String text(String text) {
    return escapeFormulas && !text.isEmpty() && "=+-@\t\r".indexOf(text.charAt(0)) >= 0
        ? "'" + text
        : text;
  }

  private static char character(Config config, String key, String otherwise) {
    String text = config.text(key).orElse(otherwise);
    if (!text.matches("[^\\r\\n\\x00]") || text.length() != 1) {
      throw config.refuse(key, Excerpt.of(text) + " is not one character other than a line end");
    }
    return text.charAt(0);
  }
}
