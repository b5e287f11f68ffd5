package dev.sluice.schemas.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.row.type.Surrogates;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Packs rows, as read and not yet converted, into a chunk that {@link RawRowReader} unpacks.
 *
 * <p>A row is {@link #begin}, its cells, and one of the {@code end} methods.
 */
public final class RawRowWriter {
  /** The largest row, as read and as converted. */
  public static final int MAX_ROW_BYTES = 16 << 20;

  // A cell starts with its length and kind. These tags, which no cell has, end a row.
  static final int KIND_BITS = 3;
  static final int END = 4;
  static final int END_WITH_TEXT = 5;
  static final int END_UNREADABLE = 6;

  /** Stands in front of a row's cells, and is followed by its {@link Heading}. */
  static final int HEADED = 7;

  /**
   * No UTF-8 has this byte. It ends a cell that UTF-8 cannot spell, so that the cell is rejected.
   */
  static final byte NOT_UNICODE = (byte) 0xFF;

  private static final int KEPT_CHARS_OF_OVERSIZED_ROW = 1000;

  private final ByteWriter out = new ByteWriter(1 << 16);
  private int cellsStart;
  private int rows;
  private @Nullable Heading heading;

  /** Gives the next row a heading. */
  public RawRowWriter head(Heading next) {
    heading = next;
    return this;
  }

  public void begin(long line) {
    out.putVarint(line);
    if (heading != null) {
      heading.write(out.put(HEADED));
      heading = null;
    }
    cellsStart = out.size();
    rows++;
  }

  public void absent() {
    out.put(CellKind.ABSENT.ordinal());
  }

  public void nothing() {
    out.put(CellKind.NULL.ordinal());
  }

  public void text(String text) {
    cell(CellKind.TEXT, text);
  }

  /** Writes text from a parser's buffer. ASCII, the usual case, needs no string on the way. */
  public void text(char[] chars, int from, int to) {
    int start = out.size();
    out.putVarint((long) (to - from) << KIND_BITS | CellKind.TEXT.ordinal());
    if (!out.putIfAscii(chars, from, to)) {
      out.truncate(start);
      text(new String(chars, from, to - from));
    }
  }

  public void json(String json) {
    cell(CellKind.JSON, json);
  }

  /** Ends a row whose cells, joined by the layout's delimiter, are its record. */
  public void end() {
    if (out.size() - cellsStart > MAX_ROW_BYTES) {
      endOversized(new String(out.array(), cellsStart, KEPT_CHARS_OF_OVERSIZED_ROW, UTF_8));
    } else {
      out.put(END);
    }
  }

  /** Ends a row that was taken from the given record. */
  public void end(String record) {
    byte[] text = record.getBytes(UTF_8);
    if (Math.max(out.size() - cellsStart, text.length) > MAX_ROW_BYTES) {
      endOversized(record);
    } else {
      out.put(END_WITH_TEXT).putSized(text);
    }
  }

  /** Ends a row whose record could not be read. Any cells that were written for it are dropped. */
  public void endUnreadable(RejectCode code, String message, String record) {
    byte[] text = record.getBytes(UTF_8);
    out.truncate(cellsStart);
    out.put(END_UNREADABLE).putSized(code.name()).putSized(message);
    out.putSized(text, 0, Math.min(text.length, MAX_ROW_BYTES));
  }

  /** Returns the number of rows since the last {@link #drain}. */
  public int rows() {
    return rows;
  }

  public int sizeBytes() {
    return out.size();
  }

  /** Returns, as a chunk, the rows that were written since the chunk had a size. */
  public byte[] since(int sizeBytes) {
    return Arrays.copyOfRange(out.array(), sizeBytes, out.size());
  }

  /** Returns the chunk and starts the next. */
  public byte[] drain() {
    rows = 0;
    return out.drain();
  }

  private void cell(CellKind kind, String text) {
    int start = out.size();
    if (out.putVarint((long) text.length() << KIND_BITS | kind.ordinal()).putIfAscii(text)) {
      return;
    }
    out.truncate(start);
    byte[] value = text.getBytes(UTF_8);
    if (Surrogates.hasLone(text)) {
      value = new ByteWriter().put(value).put(NOT_UNICODE).toArray();
    }
    out.putVarint((long) value.length << KIND_BITS | kind.ordinal()).put(value);
  }

  private void endOversized(String record) {
    endUnreadable(
        RejectCode.TOO_LARGE,
        "The row is larger than the limit of " + (MAX_ROW_BYTES >> 20) + " MiB",
        record.substring(0, Math.min(record.length(), KEPT_CHARS_OF_OVERSIZED_ROW)));
  }
}
