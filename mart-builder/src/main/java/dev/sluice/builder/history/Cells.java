package dev.sluice.builder.history;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.ColumnType;
import java.util.Arrays;

/** A cursor over the cells of a row in {@code COPY} text. Past the row's end, cells are unset. */
public final class Cells {
  static final byte[] NULL = {'\\', 'N'};
  static final byte[] UNSET = {'\\', 'U'};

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
