package dev.sluice.ingest.format;

import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;

/**
 * Text that is read one physical line at a time. Lines end in LF, CRLF or CR. All since the last
 * {@link #mark} is kept, up to the size of the largest row.
 *
 * <p>As a reader it never gives more than one line in a call, so that a parser that has returned a
 * record has taken that record's lines and no others.
 */
final class Lines extends Reader {
  private static final int BUFFER_CHARS = 1 << 16;

  private final String file;
  private final Reader in;
  private char[] buffer;
  private int marked;
  private int position;
  private int lineEnd;
  private int limit;
  private long line;
  private long linesBeforeMark;

  Lines(String file, Reader in) {
    this(file, in, BUFFER_CHARS, 1);
  }

  /** Reads a record that was cut from a file, at the line where it stood. */
  Lines(String file, String record, long firstLine) {
    this(file, new StringReader(record), record.length() + 1, firstLine);
  }

  private Lines(String file, Reader in, int capacity, long firstLine) {
    this.file = file;
    this.in = in;
    this.buffer = new char[capacity];
    this.line = firstLine - 1;
    this.linesBeforeMark = line;
  }

  /** Moves past the next line, if there is one. */
  boolean skipLine() throws IOException {
    boolean found = findLine();
    position = lineEnd;
    return found;
  }

  /** Starts a record after the line that was last read. */
  void mark() {
    position = lineEnd;
    marked = lineEnd;
    linesBeforeMark = line;
  }

  /** Goes back to the mark. */
  void rewind() {
    position = marked;
    lineEnd = marked;
    line = linesBeforeMark;
  }

  long firstLine() {
    return linesBeforeMark + 1;
  }

  long lastLine() {
    return line;
  }

  int sizeChars() {
    return lineEnd - marked;
  }

  /** Returns the lines since the mark, without the last one's line end. */
  String text() {
    int end = lineEnd;
    end -= end > marked && buffer[end - 1] == '\n' ? 1 : 0;
    end -= end > marked && buffer[end - 1] == '\r' ? 1 : 0;
    return new String(buffer, marked, end - marked);
  }

  /** Refuses the file for a fault in the record that starts at the mark. */
  RefusedException refusal(String cause) {
    return Messages.refusal(file, firstLine(), cause);
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    if (position == lineEnd && !findLine()) {
      return -1;
    }
    int count = Math.min(length, lineEnd - position);
    System.arraycopy(buffer, position, target, offset, count);
    position += count;
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private boolean findLine() throws IOException {
    position = lineEnd;
    do {
      lineEnd = indexOfBreak(buffer, lineEnd, limit);
    } while (lineEnd == limit && fill(line + 1));
    if (lineEnd < limit
        && buffer[lineEnd++] == '\r'
        && (lineEnd < limit || fill(line + 2))
        && buffer[lineEnd] == '\n') {
      lineEnd++;
    }
    line += position < lineEnd ? 1 : 0;
    return position < lineEnd;
  }

  private static int indexOfBreak(char[] chars, int from, int to) {
    for (int i = from; i < to; i++) {
      char c = chars[i];
      if (c <= '\r' && (c == '\n' || c == '\r')) {
        return i;
      }
    }
    return to;
  }

  private boolean fill(long lineOfNextChar) throws IOException {
    if (limit - marked > RawRowWriter.MAX_ROW_BYTES) {
      throw refusal(
          line > linesBeforeMark
              ? "a quote is not closed within " + Messages.ROW_LIMIT + "; close it or remove it"
              : "the line is longer than " + Messages.ROW_LIMIT + "; check read.format");
    }
    if (limit == buffer.length) {
      char[] target = marked > limit / 2 ? buffer : new char[buffer.length * 2];
      System.arraycopy(buffer, marked, target, 0, limit - marked);
      buffer = target;
      position -= marked;
      lineEnd -= marked;
      limit -= marked;
      marked = 0;
    }
    try {
      int count = in.read(buffer, limit, buffer.length - limit);
      limit += Math.max(count, 0);
      return count >= 0;
    } catch (DamagedInputException e) {
      throw e.at(file, lineOfNextChar);
    }
  }
}
