package dev.sluice.builder.history;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.ColumnType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A cursor over the cells of a row in {@code COPY} text. Past the row's end, cells are unset. */
public final class Cells {
  static final byte[] NULL = {'\\', 'N'};
  static final byte[] UNSET = {'\\', 'U'};

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] row;
  private final int length;
  private int from;
  private int to = -1;

  public Cells(byte[] row) {
    this(row, row.length);
  }

  Cells(byte[] row, int length) {
    this.row = row;
    this.length = length;
  }

  public static int count(byte[] row) {
    int cells = 1;
    for (byte each : row) {
      cells += each == '\t' ? 1 : 0;
    }
    return cells;
  }

  /** Tells, eight bytes at a time, whether a row has so many cells, of which none is unset. */
  static boolean allSet(byte[] row, int width) {
    int tabs = 0;
    int at = 0;
    for (; at + Long.BYTES <= row.length; at += Long.BYTES) {
      long word = (long) WORDS.get(row, at);
      tabs += Long.bitCount(matches(word, '\t'));
      for (long found = matches(word, '\\'); found != 0; found &= found - 1) {
        if (isUnsetAt(row, at + Long.numberOfTrailingZeros(found) / Byte.SIZE)) {
          return false;
        }
      }
    }
    for (; at < row.length; at++) {
      tabs += row[at] == '\t' ? 1 : 0;
      if (row[at] == '\\' && isUnsetAt(row, at)) {
        return false;
      }
    }
    return tabs + 1 >= width;
  }

  /** A backslash that starts a cell's text is doubled, so only the marker has a U after it. */
  private static boolean isUnsetAt(byte[] row, int backslash) {
    return row[backslash + 1 < row.length ? backslash + 1 : backslash] == 'U'
        && (backslash == 0 || row[backslash - 1] == '\t');
  }

  /** Returns a word with the top bit set in each byte that is the given one. */
  private static long matches(long word, char wanted) {
    long low = 0x7F7F7F7F7F7F7F7FL;
    long other = word ^ (wanted * 0x0101010101010101L);
    return ~(((other & low) + low) | other | low);
  }

  /** At the row's start, passes over the cells that end before an index, and counts them. */
  int skipBefore(int index) {
    int skipped = 0;
    int at = 0;
    for (; at + Long.BYTES <= index; at += Long.BYTES) {
      skipped += Long.bitCount(matches((long) WORDS.get(row, at), '\t'));
    }
    for (; at < index; at++) {
      skipped += row[at] == '\t' ? 1 : 0;
    }
    to = index - 1;
    while (to >= 0 && row[to] != '\t') {
      to--;
    }
    return skipped;
  }

  /** Moves to the next cell, and tells whether the row has it. */
  public boolean next() {
    from = to + 1;
    int end = from;
    while (end < length && row[end] != '\t') {
      end++;
    }
    to = end;
    return from <= length;
  }

  boolean isUnset() {
    return from > length || is(UNSET);
  }

  /** In a row that stands for a key's state, what was never set is NULL. */
  boolean isNull() {
    return isUnset() || is(NULL);
  }

  /** Tells whether the cell is unset, NULL or empty text. */
  public boolean isMissing() {
    return from == to || isNull();
  }

  /** Tells whether two cells are equal as Postgres compares values of their type. */
  boolean sameValue(Cells other, ColumnType.Kind kind) {
    if (isNull() || other.isNull()) {
      return isNull() && other.isNull();
    }
    return Arrays.equals(
        row, valueFrom(kind), valueTo(kind), other.row, other.valueFrom(kind), other.valueTo(kind));
  }

  void appendTo(ByteWriter out) {
    if (isUnset()) {
      out.put(NULL);
    } else {
      out.put(row, from, to);
    }
  }

  /** Appends the one spelling that all equal values share. */
  void appendValueTo(ByteWriter out, ColumnType.Kind kind) {
    out.put(row, valueFrom(kind), valueTo(kind));
  }

  private boolean is(byte[] marker) {
    return to - from == 2 && row[from] == marker[0] && row[from + 1] == marker[1];
  }

  /** Leaves out the sign of a floating-point zero. */
  public int valueFrom(ColumnType.Kind kind) {
    boolean floating = kind == ColumnType.Kind.REAL || kind == ColumnType.Kind.DOUBLE_PRECISION;
    return floating && to - from == 2 && row[from] == '-' && row[from + 1] == '0' ? from + 1 : from;
  }

  /** Leaves out the zeros that end a numeric's fraction. */
  public int valueTo(ColumnType.Kind kind) {
    if (kind != ColumnType.Kind.NUMERIC) {
      return to;
    }
    for (int point = from; point < to; point++) {
      if (row[point] == '.') {
        int end = to;
        while (row[end - 1] == '0') {
          end--;
        }
        return end == point + 1 ? point : end;
      }
    }
    return to;
  }
}
