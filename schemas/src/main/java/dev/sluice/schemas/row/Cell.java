package dev.sluice.schemas.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A cell on its way through cleaning: a range of the chunk, or of bytes that replace it. */
final class Cell {
  byte[] bytes = {};
  int from;
  int to;

  void set(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
  }

  void set(byte[] bytes) {
    set(bytes, 0, bytes.length);
  }

  boolean isEmpty() {
    return from == to;
  }

  boolean is(byte[] other) {
    return Arrays.equals(bytes, from, to, other, 0, other.length);
  }

  String text() {
    return new String(bytes, from, to - from, UTF_8);
  }

  /** Drops spaces, tabs and no-break spaces from both ends. */
  void strip() {
    while (from < to && (isBlank(from) || isNoBreakSpace(from))) {
      from += isBlank(from) ? 1 : 2;
    }
    while (from < to && (isBlank(to - 1) || (bytes[to - 1] < 0 && isNoBreakSpace(to - 2)))) {
      to -= isBlank(to - 1) ? 1 : 2;
    }
  }

  private boolean isBlank(int at) {
    return bytes[at] == ' ' || bytes[at] == '\t';
  }

  private boolean isNoBreakSpace(int at) {
    return at >= from && bytes[at] == (byte) 0xC2 && at + 1 < to && bytes[at + 1] == (byte) 0xA0;
  }
}
