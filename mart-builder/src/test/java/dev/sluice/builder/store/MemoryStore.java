package dev.sluice.builder.store;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/** A store in a sorted map. */
final class MemoryStore implements SortedBytes {
  final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);
  int writes;

  @Override
  public byte[] get(byte[] key) {
    return entries.get(key);
  }

  @Override
  public void put(byte[] key, byte[] value) {
    writes++;
    entries.put(key, value);
  }

  @Override
  public void remove(byte[] key) {
    writes++;
    entries.remove(key);
  }

  @Override
  public void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
    for (var entry : entries.subMap(from, to).entrySet()) {
      if (!visitor.test(entry.getKey(), entry.getValue())) {
        return;
      }
    }
  }

  /** Returns every entry as its key and its value in hex. */
  List<String> dump() {
    return entries.entrySet().stream()
        .map(
            entry ->
                HexFormat.of().formatHex(entry.getKey())
                    + " "
                    + HexFormat.of().formatHex(entry.getValue()))
        .toList();
  }
}
