package dev.sluice.builder.topology;

import dev.sluice.builder.store.SortedBytes;
import java.util.Arrays;
import java.util.function.BiPredicate;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A Kafka Streams store as {@link SortedBytes}. */
record StreamsStore(KeyValueStore<byte[], byte[]> store) implements SortedBytes {
  @Override
  public byte @Nullable [] get(byte[] key) {
    return store.get(key);
  }

  @Override
  public void put(byte[] key, byte[] value) {
    store.put(key, value);
  }

  /** The store's own {@code delete} would first read the value. */
  @Override
  public void remove(byte[] key) {
    store.put(key, null);
  }

  @Override
  public void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
    try (KeyValueIterator<byte[], byte[]> entries = store.range(from, to)) {
      while (entries.hasNext()) {
        KeyValue<byte[], byte[]> entry = entries.next();
        if (Arrays.equals(entry.key, to) || !visitor.test(entry.key, entry.value)) {
          return;
        }
      }
    }
  }
}
