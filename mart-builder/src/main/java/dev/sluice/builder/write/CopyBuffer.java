package dev.sluice.builder.write;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.codec.ByteWriter;

/** Gathers the lines of a {@code COPY}. A connection takes one at a time, so each goes in whole. */
final class CopyBuffer {
  private static final int FLUSH_BYTES = 4 << 20;

  private final Session session;
  private final String statement;
  private final ByteWriter lines = new ByteWriter();

  CopyBuffer(Session session, String statement) {
    this.session = session;
    this.statement = statement;
  }

  /** Returns where to write the next line, line end included. */
  ByteWriter line() {
    if (lines.size() >= FLUSH_BYTES) {
      flush();
    }
    return lines;
  }

  void flush() {
    if (lines.size() > 0) {
      session.copyIn(statement, lines);
      lines.truncate(0);
    }
  }
}
