package dev.sluice.catalog.export;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.RefusedException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/**
 * A column of a table that is being exported.
 *
 * @param text whether its values are free text, which a spreadsheet could take for formulas
 */
record ExportedColumn(String name, boolean text, boolean geometry, boolean key) {

  /** Returns the columns of a table or view, or none if there is no such thing. */
  static List<ExportedColumn> of(Session session, String table) {
    return session.query(
        """
        SELECT attname, typcategory = 'S' OR typcategory = 'E', typname,
          EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid AND indisprimary AND attnum = ANY (indkey))
        FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
        WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped ORDER BY attnum""",
        row -> {
          String type = row.getString(3);
          boolean geometry =
              type.matches("geometry|geography")
                  || (type.equals("bytea") && holdsShapes(session, table, row.getString(1)));
          return new ExportedColumn(
              row.getString(1), row.getBoolean(2), geometry, row.getBoolean(4));
        },
        table);
  }

  String select(boolean json) {
    String column = "t." + Names.quote(name);
    if (geometry) {
      return column + "::bytea";
    }
    // A value of the type json keeps its line breaks, which mean nothing in it.
    return json ? "translate(to_json(" + column + ")::text, E'\\r\\n', '  ')" : column + "::text";
  }

  Optional<Geometry> shape(ResultSet row, int position) throws SQLException {
    return Optional.ofNullable(row.getBytes(position))
        .map(
            wkb ->
                parse(wkb)
                    .orElseThrow(
                        () ->
                            new RefusedException(
                                "Cannot export the column "
                                    + name
                                    + ": only some of its values are geometries")));
  }

  /** Without PostGIS a geometry is stored as {@code bytea}, and only the values tell. */
  private static boolean holdsShapes(Session session, String table, String column) {
    return session
        .first(
            "SELECT %1$s FROM %2$s WHERE %1$s IS NOT NULL LIMIT 1"
                .formatted(Names.quote(column), table),
            row -> row.getBytes(1))
        .filter(bytes -> bytes.length > 0 && (bytes[0] & ~1) == 0)
        .flatMap(ExportedColumn::parse)
        .isPresent();
  }

  private static Optional<Geometry> parse(byte[] wkb) {
    try {
      return Optional.of(new WKBReader().read(wkb));
    } catch (ParseException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
