package dev.sluice.builder.plan;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/** The keys whose hashes run from {@code from} up to, not including, {@code to}. */
public record HashRange(long from, long to) {
  /** Hashes have 62 bits, so that the end of the last range is a positive long too. */
  private static final int HASH_BITS = 62;

  public static final HashRange ALL = new HashRange(0, 1L << HASH_BITS);

  private static final Hasher64 HASHER = Hashing.xxh3_64();

  /** Returns the hash of a key, which decides its partition and its place there: a stored format. */
  public static long hash(byte[] key, int length) {
    return HASHER.hashBytesToLong(key, 0, length) >>> (Long.SIZE - HASH_BITS);
  }

  /** Returns one of the 2^bits equal parts of all hashes. */
  public static HashRange part(int bits, long index) {
    int shift = HASH_BITS - bits;
    return new HashRange(index << shift, (index + 1) << shift);
  }

  /** Returns which of 2^bits equal parts holds a hash. */
  public static int partOf(int bits, long hash) {
    return (int) (hash >>> (HASH_BITS - bits));
  }

  public boolean contains(long hash) {
    return hash >= from && hash < to;
  }
}
