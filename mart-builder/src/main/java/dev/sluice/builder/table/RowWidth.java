package dev.sluice.builder.table;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Definition.Field;
import java.util.UUID;

/** Refuses a definition that Postgres could store some rows of, but not all. */
final class RowWidth {
  private static final int MAX_ROW_BYTES = 8160;
  private static final int MAX_FIELDS = 1597;
  private static final int HEADER_BYTES = 23;

  /** A longer value is moved out of its row, and leaves a shorter pointer. */
  private static final int INLINE_BYTES = 24;

  /** {@code _valid_from}, {@code _valid_to} and {@code _delivery}, and padding around them. */
  private static final int VERSION_BYTES = 8 + 8 + INLINE_BYTES + 16;

  private RowWidth() {}

  static void check(Definition definition) {
    int fields = definition.fields().size();
    int bytes = align(HEADER_BYTES + (fields + 3 + 7) / 8, 8);
    for (Field field : definition.fields()) {
      bytes =
          switch (field.type().kind()) {
            case BOOLEAN -> bytes + 1;
            case INTEGER, REAL, DATE -> align(bytes, 4) + 4;
            case BIGINT, DOUBLE_PRECISION, TIME, TIMESTAMP, TIMESTAMPTZ -> align(bytes, 8) + 8;
            case UUID -> bytes + 16;
            case TEXT, NUMERIC, JSONB, BYTEA -> align(bytes, 4) + INLINE_BYTES;
            case GEOMETRY -> align(bytes, 8) + INLINE_BYTES;
          };
    }
    bytes += VERSION_BYTES;
    // A source's columns are not the user's to choose, and its wide rows are mostly empty.
    if ((bytes > MAX_ROW_BYTES && definition.source().isEmpty()) || fields > MAX_FIELDS) {
      throw new ConfigurationException(
          "Cannot store %s: a row of its %d columns could take %d bytes, and Postgres holds %d bytes and %d columns. List fewer columns, or split them over two datasets"
              .formatted(definition.dataset(), fields, bytes, MAX_ROW_BYTES, MAX_FIELDS));
    }
  }

  private static int align(int offset, int boundary) {
    return (offset + boundary - 1) / boundary * boundary;
  }
}
