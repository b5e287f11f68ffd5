package dev.sluice.ingest.format;

import dev.sluice.schemas.row.RawRowWriter;
import java.io.IOException;
import java.io.Reader;
import java.util.function.Supplier;

/** Keeps the text that a parser reads from a given offset on, up to the size of the largest row. */
final class Recorder extends Reader {
  private static final long NOT_RECORDING = -1;

  private final Reader in;
  private final Supplier<RuntimeException> tooLarge;
  private final StringBuilder kept = new StringBuilder();
  private long keptOffset;
  private long start = NOT_RECORDING;

  Recorder(Reader in, Supplier<RuntimeException> tooLarge) {
    this.in = in;
    this.tooLarge = tooLarge;
  }

  /** Starts at an offset within the text that was last read. */
  void start(long offset) {
    start = offset;
  }

  void stop() {
    start = NOT_RECORDING;
  }

  String text(long from, long to) {
    return kept.substring((int) (from - keptOffset), (int) (to - keptOffset));
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    int unneeded = start == NOT_RECORDING ? kept.length() : (int) (start - keptOffset);
    kept.delete(0, unneeded);
    keptOffset += unneeded;
    if (kept.length() > RawRowWriter.MAX_ROW_BYTES) {
      throw tooLarge.get();
    }
    int count = in.read(target, offset, length);
    kept.append(target, offset, Math.max(count, 0));
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
