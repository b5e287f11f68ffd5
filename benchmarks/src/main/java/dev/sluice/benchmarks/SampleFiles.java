package dev.sluice.benchmarks;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Makes one table of rows in Postgres, and writes queries of it in each format. */
final class SampleFiles {
  static final String COLUMNS = "k, label, amount, day, area";
  static final String TYPES = "k: bigint, label: text, amount: numeric, day: date, area: integer";
  static final String ALL = "TABLE sample";
  static final String TENTH = "SELECT * FROM sample WHERE k % 10 = 0";

  /** With signs that the rows lack, COPY writes each value as it is. */
  private static final String VERBATIM = "(FORMAT csv, QUOTE E'\\x01', DELIMITER E'\\x02')";

  private final Database database;
  private final Path folder;

  SampleFiles(Database database, Path folder, long rows) throws SQLException, IOException {
    this.database = database;
    this.folder = Files.createDirectories(folder);
    database.execute(
        """
        DROP TABLE IF EXISTS sample;
        CREATE UNLOGGED TABLE sample AS
        SELECT k, md5(k::text) AS label, round(random()::numeric * 1000, 2) AS amount,
               date '2025-01-01' + (random() * 30)::integer AS day, (random() * 999)::integer AS area
        FROM generate_series(1, %d::bigint) k ORDER BY random()"""
            .formatted(rows));
  }

  /** Returns a place with no file in it. */
  Path fresh(String name) throws IOException {
    Path file = folder.resolve(name);
    Files.deleteIfExists(file);
    return file;
  }

  Path csv(String query) throws SQLException, IOException {
    Path file = fresh("rows.csv");
    database.copyOut("(" + query + ")", "(FORMAT csv, HEADER)", file);
    return file;
  }

  Path gzip(String query) throws SQLException, IOException {
    Path file = fresh("rows.csv.gz");
    try (OutputStream out = new GZIPOutputStream(open(file))) {
      Files.copy(csv(query), out);
    }
    return file;
  }

  Path zip(String query) throws SQLException, IOException {
    Path file = fresh("rows.zip");
    try (ZipOutputStream out = new ZipOutputStream(open(file))) {
      out.putNextEntry(new ZipEntry("rows.csv"));
      Files.copy(csv(query), out);
    }
    return file;
  }

  Path jsonLines(String query) throws SQLException, IOException {
    return lines("rows.jsonl", "SELECT to_json(r) FROM (" + query + ") r");
  }

  Path json(String query) throws SQLException, IOException {
    return array("rows.json", "[", "to_json(r)", query, "]");
  }

  Path geoJson(String query) throws SQLException, IOException {
    return array(
        "rows.geojson",
        "{\"type\": \"FeatureCollection\", \"features\": [",
        """
        json_build_object('type', 'Feature', 'properties', r, 'geometry',
          json_build_object('type', 'Point', 'coordinates', ARRAY[amount / 100, area / 20.0]))""",
        query,
        "]}");
  }

  Path xlsx(String query) throws SQLException, IOException {
    Path file = fresh("rows.xlsx");
    List<String> lines = Files.readAllLines(csv(query));
    try (OutputStream out = open(file);
        Workbook book = new Workbook(out, "benchmark", null)) {
      Worksheet sheet = book.newWorksheet("rows");
      for (int row = 0; row < lines.size(); row++) {
        String[] cells = lines.get(row).split(",", -1);
        for (int column = 0; column < cells.length; column++) {
          sheet.value(row, column, cells[column]);
        }
        sheet.flush();
      }
    }
    return file;
  }

  private Path array(String name, String head, String item, String query, String tail)
      throws SQLException, IOException {
    return lines(
        name,
        """
        SELECT line FROM (
          SELECT 0 AS place, '%s' AS line
          UNION ALL SELECT 1 + sign(row_number() OVER () - 1), CASE WHEN row_number() OVER () > 1 THEN ',' ELSE '' END || %s FROM (%s) r
          UNION ALL SELECT 3, '%s') lines
        ORDER BY place"""
            .formatted(head, item, query, tail));
  }

  private Path lines(String name, String query) throws SQLException, IOException {
    Path file = fresh(name);
    database.copyOut("(" + query + ")", VERBATIM, file);
    return file;
  }

  private static OutputStream open(Path file) throws IOException {
    return new BufferedOutputStream(Files.newOutputStream(file));
  }
}
