package dev.sluice.builder.write;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.codec.ByteWriter;
import java.util.function.ObjLongConsumer;

/** Gathers the lines of a {@code COPY}. A connection takes one at a time, so each goes in whole. */
final class CopyBuffer {
  private static final int FLUSH_BYTES = 4 << 20;

  private final Session session;
  private final String statement;
  private final ObjLongConsumer<ByteWriter> onCopied;
  private final ByteWriter lines = new ByteWriter();
  private long count;

  CopyBuffer(Session session, String statement) {
    this(session, statement, (copied, rows) -> {});
  }

  /** Also hands over the lines, and their number, whenever some are sent. */
  CopyBuffer(Session session, String statement, ObjLongConsumer<ByteWriter> onCopied) {
    this.session = session;
    this.statement = statement;
    this.onCopied = onCopied;
  }

  /** Returns where to write the next line, line end included. */
  ByteWriter line() {
    if (lines.size() >= FLUSH_BYTES) {
      send();
    }
    count++;
    return lines;
  }

  void flush() {
    if (lines.size() > 0) {
      send();
    }
    session.finishCopy();
  }

  /** Postgres works on these lines while the next are gathered. */
  private void send() {
    onCopied.accept(lines, count);
    session.startCopy(statement, lines);
    lines.truncate(0);
    count = 0;
  }
}
