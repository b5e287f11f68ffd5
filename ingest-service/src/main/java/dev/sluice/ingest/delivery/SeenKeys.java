package dev.sluice.ingest.delivery;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.OptionalLong;

/**
 * Remembers a number for each key, by the key's hash, in under 64 bytes however long the key is.
 */
public final class SeenKeys {
  private static final long FREE = 0;

  /** Hashes and values by turns. */
  private long[] slots = new long[1 << 10];

  private int size;

  public static long hash(String text) {
    return Hashing.komihash5_0().hashCharsToLong(text);
  }

  /** Stores a value for a key, and returns the one that it had. */
  public OptionalLong put(String key, long value) {
    long hash = hash(key);
    int slot = slot(hash == FREE ? 1 : hash);
    OptionalLong earlier =
        slots[slot] == FREE ? OptionalLong.empty() : OptionalLong.of(slots[slot + 1]);
    slots[slot] = hash == FREE ? 1 : hash;
    slots[slot + 1] = value;
    if (earlier.isEmpty() && ++size > slots.length / 3) {
      grow();
    }
    return earlier;
  }

  private int slot(long hash) {
    int slot = ((int) hash << 1) & (slots.length - 1);
    while (slots[slot] != FREE && slots[slot] != hash) {
      slot = (slot + 2) & (slots.length - 1);
    }
    return slot;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[old.length * 2];
    for (int i = 0; i < old.length; i += 2) {
      if (old[i] != FREE) {
        System.arraycopy(old, i, slots, slot(old[i]), 2);
      }
    }
  }
}
