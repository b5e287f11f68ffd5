package dev.sluice.catalog.export;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.ConfigurationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Pattern;
import org.locationtech.jts.io.WKTWriter;

/**
 * Streams a table or view, as it is at one moment, to a file that appears only once it is whole.
 */
public final class Export {
  /** What a spreadsheet would compute. A phone number or a negative number is left alone. */
  private static final Pattern FORMULA = Pattern.compile("\\s*+(=|[-+@].*[(|!]).*", Pattern.DOTALL);

  /** The kinds of file. */
  public enum Format {
    CSV,
    JSONL,
    GEOJSON;

    public static Format of(Path file) {
      return switch (file.toString().toLowerCase(Locale.ROOT).replaceFirst("(?s).*\\.", "")) {
        case "csv" -> CSV;
        case "jsonl", "ndjson" -> JSONL;
        case "geojson" -> GEOJSON;
        default ->
            throw new ConfigurationException(
                "Cannot tell the format of " + file + ": end its name in .csv, .jsonl or .geojson");
      };
    }
  }

  /** What was written: rows, and among their cells the texts that got an apostrophe. */
  public record Result(long rows, long guardedCells) {}

  private final Format format;
  private final boolean guard;
  private final List<ExportedColumn> columns;
  private final Optional<ExportedColumn> place;
  private long rows;
  private long guardedCells;

  private Export(Format format, boolean guard, List<ExportedColumn> columns) {
    this.format = format;
    this.guard = guard;
    this.columns = columns;
    place =
        columns.stream()
            .filter(column -> format == Format.GEOJSON && column.geometry())
            .findFirst();
  }

  /** Takes whether, in CSV, to put an apostrophe before text that a spreadsheet would compute. */
  public static Result write(Session session, String name, Path file, boolean guard) {
    String table =
        session.names().table(name.replaceFirst("^" + session.names().project() + "\\.", ""));
    Export export = new Export(Format.of(file), guard, ExportedColumn.of(session, table));
    if (export.columns.isEmpty()) {
      throw missing(name);
    }
    if (export.format == Format.GEOJSON
        && export.place.isEmpty()
        && session.holds("SELECT EXISTS (TABLE " + table + ")")) {
      throw new ConfigurationException(
          "Cannot export " + name + " as GeoJSON: it holds no geometry. Use .csv or .jsonl");
    }
    if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
      throw new ConfigurationException("Cannot write " + file + ": there is no such folder");
    }
    Path draft = file.resolveSibling("." + UUID.randomUUID() + ".part");
    try {
      try (Writer out = Files.newBufferedWriter(draft)) {
        export.stream(session, table, out);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      return new Result(export.rows, export.guardedCells);
    } catch (IOException | UncheckedIOException e) {
      throw new ConfigurationException("Cannot write " + file + ": " + e, e);
    } finally {
      var unused = draft.toFile().delete();
    }
  }

  public static ConfigurationException missing(String name) {
    return new ConfigurationException(
        "Cannot find the table '" + name + "'; `sluice status` lists the datasets and marts");
  }

  private void stream(Session session, String table, Writer out) throws IOException {
    String order =
        columns.stream()
            .filter(ExportedColumn::key)
            .map(column -> "t." + Names.quote(column.name()))
            .collect(joining(", "));
    String select =
        columns.stream().map(column -> column.select(format != Format.CSV)).collect(joining(", "));
    out.write(
        switch (format) {
          case CSV ->
              columns.stream()
                  .map(column -> csvCell(guarded(column.name())))
                  .collect(joining(",", "", "\n"));
          case JSONL -> "";
          case GEOJSON -> "{\"type\":\"FeatureCollection\",\"features\":[";
        });
    session.stream(
        "SELECT "
            + select
            + " FROM "
            + table
            + " t"
            + (order.isEmpty() ? "" : " ORDER BY " + order),
        row -> format == Format.CSV ? csv(row) : json(row),
        line -> {
          try {
            out.write(format == Format.GEOJSON ? (rows == 0 ? "\n" : ",\n") + line : line + "\n");
            rows++;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    out.write(format == Format.GEOJSON ? "\n]}\n" : "");
  }

  private String csv(ResultSet row) throws SQLException {
    StringJoiner cells = new StringJoiner(",");
    for (int i = 0; i < columns.size(); i++) {
      ExportedColumn column = columns.get(i);
      Optional<String> cell =
          column.geometry()
              ? column.shape(row, i + 1).map(shape -> new WKTWriter(3).write(shape))
              : Optional.ofNullable(row.getString(i + 1));
      cells.add(cell.map(text -> csvCell(column.text() ? guarded(text) : text)).orElse(""));
    }
    return cells.toString();
  }

  private String json(ResultSet row) throws SQLException {
    StringJoiner members = new StringJoiner(",", "{", "}");
    String geometry = "null";
    for (int i = 0; i < columns.size(); i++) {
      ExportedColumn column = columns.get(i);
      String value =
          (column.geometry()
                  ? column.shape(row, i + 1).map(GeoJsonText::of)
                  : Optional.ofNullable(row.getString(i + 1)))
              .orElse("null");
      if (place.equals(Optional.of(column))) {
        geometry = value;
      } else {
        members.add(Json.write(column.name()) + ":" + value);
      }
    }
    return format == Format.JSONL
        ? members.toString()
        : "{\"type\":\"Feature\",\"properties\":" + members + ",\"geometry\":" + geometry + "}";
  }

  private String guarded(String text) {
    if (guard && FORMULA.matcher(text).matches()) {
      guardedCells++;
      return "'" + text;
    }
    return text;
  }

  /**
   * As in COPY, empty text has quotes and NULL has none. A spreadsheet may split at ; or a tab too.
   */
  private static String csvCell(String text) {
    return text.isEmpty()
            || text.chars().anyMatch(c -> ",;\t\"\r\n".indexOf(c) >= 0)
            || text.equals("\\.")
        ? '"' + text.replace("\"", "\"\"") + '"'
        : text;
  }
}
