package dev.sluice.builder.store;

import dev.sluice.builder.history.Observation;
import dev.sluice.builder.history.Stamp;
import dev.sluice.builder.plan.HashRange;
import dev.sluice.builder.plan.Keyed;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The observations of one dataset's keys, one to an entry, other than those in their heads. */
public final class PastObservations {
  private static final Observation.Kind[] KINDS = Observation.Kind.values();
  private static final int STAMP_BYTES = 3 * Long.BYTES;
  private static final int READ_AHEAD_BYTES = 32 << 10;

  private final SortedBytes store;
  private final long generation;

  /** All entries between two keys, as they were before the keys among them were revised. */
  private final NavigableMap<byte[], byte[]> ahead = new TreeMap<>(Arrays::compareUnsigned);

  private byte[] aheadFrom = {};
  private byte[] aheadTo = {};

  public PastObservations(SortedBytes store, long generation) {
    this.store = store;
    this.generation = generation;
  }

  /**
   * Returns all that is stored about a key, in order. Not for a key that this object has changed.
   */
  public List<Observation> allOf(Head head) {
    List<Observation> all = new ArrayList<>();
    if (head.past() != null) {
      byte[] from = prefix(head).put(0).toArray();
      byte[] to = prefix(head).put(1).toArray();
      if (Arrays.compareUnsigned(from, aheadFrom) < 0 || Arrays.compareUnsigned(to, aheadTo) > 0) {
        readAhead(from, to);
      }
      ahead.subMap(from, to).forEach((key, value) -> all.add(read(key, value)));
    }
    if (head.current() != null) {
      all.add(head.current().opener());
    }
    all.sort(Observation.IN_ORDER);
    return all;
  }

  public void add(Keyed key, Observation observation) {
    ByteWriter value = Area.value(observation.cells().length + 3);
    value
        .put(observation.kind().ordinal())
        .put(observation.regular() ? 1 : 0)
        .put(observation.cells());
    store.put(key(key, observation.stamp()), value.toArray());
  }

  public void remove(Keyed key, Observation observation) {
    store.remove(key(key, observation.stamp()));
  }

  /** A seek costs as much as reading hundreds of entries, and keys are asked for in order. */
  private void readAhead(byte[] from, byte[] atLeastTo) {
    ahead.clear();
    aheadFrom = from;
    aheadTo = Area.PAST.key(generation, HashRange.ALL.to()).toArray();
    long[] bytes = {0};
    store.scan(
        from,
        aheadTo,
        (key, value) -> {
          if (bytes[0] >= READ_AHEAD_BYTES && Arrays.compareUnsigned(key, atLeastTo) >= 0) {
            aheadTo = key;
            return false;
          }
          bytes[0] += key.length + value.length;
          ahead.put(key, value);
          return true;
        });
  }

  private static Observation read(byte[] key, byte[] value) {
    ByteReader place = new ByteReader(key);
    place.skip(key.length - STAMP_BYTES);
    Stamp stamp = new Stamp(place.readLong() ^ Long.MIN_VALUE, place.readLong(), place.readLong());
    ByteReader in = Area.open(value);
    Observation.Kind kind = KINDS[in.readByte()];
    boolean regular = in.readByte() == 1;
    return new Observation(stamp, kind, in.readRest(), regular);
  }

  /** The flipped sign bit makes times before 1970 sort first. */
  private byte[] key(Keyed key, Stamp stamp) {
    return prefix(key)
        .put(0)
        .putLong(stamp.time() ^ Long.MIN_VALUE)
        .putLong(stamp.delivery())
        .putLong(stamp.line())
        .toArray();
  }

  private ByteWriter prefix(Keyed key) {
    return Area.PAST.key(generation, key.hash()).putSized(key.key());
  }
}
