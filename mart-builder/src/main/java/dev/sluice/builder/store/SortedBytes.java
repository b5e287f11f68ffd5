package dev.sluice.builder.store;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

import java.util.function.BiPredicate;

/** A state store: bytes in the order of their keys. */
public interface SortedBytes {
  byte @Nullable [] get(byte[] key);

  void put(byte[] key, byte[] value);

  void remove(byte[] key);

  /**
   * Visits the entries from one key up to, not including, another, for as long as the visitor
   * returns true. The visitor must not write to this store.
   */
  void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor);

  /** Visits all the entries from one key up to, not including, another. */
  default void forEach(byte[] from, byte[] to, BiConsumer<byte[], byte[]> visitor) {
    scan(from, to, (key, value) -> {
      visitor.accept(key, value);
      return true;
    });
  }
}
