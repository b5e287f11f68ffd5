package dev.sluice.builder.store;

import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.codec.Envelope;

/** The parts of the history store. Its keys are a generation, an area's letter, a hash and more. */
enum Area {
  /** The heads of a run of keys, under the hash of the last. */
  PAGES('P'),
  /** Single heads that are newer than their pages. */
  OVERLAY('O'),
  /** Single observations, other than those that opened a current version. */
  PAST('L');

  private static final int VERSION = 1;

  private final char letter;

  Area(char letter) {
    this.letter = letter;
  }

  ByteWriter key(long generation, long hash) {
    return new ByteWriter().putLong(generation).put(letter).putLong(hash);
  }

  static long hashOf(byte[] key) {
    ByteReader in = new ByteReader(key);
    in.skip(Long.BYTES + 1);
    return in.readLong();
  }

  /** Starts a value. */
  static ByteWriter value(int capacity) {
    return new ByteWriter(capacity).put(VERSION);
  }

  static ByteReader open(byte[] value) {
    ByteReader in = new ByteReader(value);
    Envelope.checkVersion(in, VERSION, "the stream state");
    return in;
  }
}
