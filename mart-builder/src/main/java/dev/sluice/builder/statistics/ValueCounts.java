package dev.sluice.builder.statistics;

import java.util.Arrays;

/** How often each value occurs. Values are told apart by their 64-bit hashes. */
final class ValueCounts {
  private long[] hashes = new long[16];
  private long[] counts = new long[16];
  private byte[][] values = new byte[16][];
  private int size;
  private long sizeBytes;

  /** Takes a value and how often it occurs. */
  interface Visitor {
    void visit(byte[] value, long hash, long count);
  }

  /** Counts a value, and tells whether it is new. */
  boolean add(byte[] cell, int from, int to, long hash, long times) {
    int slot = slot(hash);
    boolean isNew = counts[slot] == 0;
    counts[slot] += times;
    if (isNew) {
      hashes[slot] = hash;
      values[slot] = Arrays.copyOfRange(cell, from, to);
      sizeBytes += to - from;
      if (++size * 2 > counts.length) {
        grow();
      }
    }
    return isNew;
  }

  int size() {
    return size;
  }

  long sizeBytes() {
    return sizeBytes;
  }

  void forEach(Visitor visitor) {
    forEach(values, hashes, counts, visitor);
  }

  private static void forEach(byte[][] values, long[] hashes, long[] counts, Visitor visitor) {
    for (int slot = 0; slot < counts.length; slot++) {
      if (counts[slot] > 0) {
        visitor.visit(values[slot], hashes[slot], counts[slot]);
      }
    }
  }

  private int slot(long hash) {
    int mask = counts.length - 1;
    int slot = (int) hash & mask;
    while (hashes[slot] != hash && counts[slot] > 0) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    byte[][] oldValues = values;
    long[] oldHashes = hashes;
    long[] oldCounts = counts;
    values = new byte[oldCounts.length * 4][];
    hashes = new long[values.length];
    counts = new long[values.length];
    forEach(
        oldValues,
        oldHashes,
        oldCounts,
        (value, hash, count) -> {
          int slot = slot(hash);
          values[slot] = value;
          hashes[slot] = hash;
          counts[slot] = count;
        });
  }
}
