package dev.sluice.ingest.format;

import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** The rows of one file. A fault of the file as a whole is a {@link RefusedException}. */
public interface RowSource extends Closeable {
  Layout layout();

  /**
   * Writes exactly one row, which may be an unreadable one. Returns false, and writes nothing, once
   * the input has been read to its end.
   */
  boolean next(RawRowWriter out) throws IOException;

  /** Returns how many rows {@code read.select} has held back. */
  default long filtered() {
    return 0;
  }

  /** Returns whether {@code read.max_rows} has left rows unread. */
  default boolean partial() {
    return false;
  }

  /** Returns sentences for the summary on what was skipped or found. They are whole at the end. */
  List<String> notes();
}
