package dev.sluice.builder.plan;

import java.util.Arrays;

/** Something about one key. Keys are ordered by their hashes. */
public interface Keyed {
  long hash();

  byte[] key();

  static int compare(Keyed left, Keyed right) {
    return left.hash() != right.hash() ? Long.compare(left.hash(), right.hash()) : Arrays.compare(left.key(), right.key());
  }
}
