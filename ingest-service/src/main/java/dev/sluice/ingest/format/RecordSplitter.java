package dev.sluice.ingest.format;

import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.IOException;
import java.util.List;

/** Turns the text of one record into a row. */
interface RecordSplitter {
  Layout layout();

  /** Writes exactly one row, which may be an unreadable one. */
  void write(long line, String record, RawRowWriter out) throws IOException;

  /** Checks what shows only once a whole file has been read. */
  default void finish() {}

  List<String> notes();
}
