package dev.sluice.benchmarks;

import java.util.stream.Stream;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Stands for a bag of rows in any order: their count, and the sum of their CSV lines' hashes. */
record Digest(long rows, long checksum) {
  static final Digest EMPTY = new Digest(0, 0);

  static Digest of(String line) {
    try {
      byte[] hash = MessageDigest.getInstance("MD5").digest(line.getBytes(UTF_8));
      return new Digest(1, ByteBuffer.wrap(hash).getLong());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  static Digest of(Stream<Row> rows) {
return rows.map(Row::csv).map(Digest::of).reduce(EMPTY, Digest::plus);
}

/** Returns SQL for the same two numbers, of which the second has yet to be cut to 64 bits. */
  static String query(String relation, String cells) {
    return """
        SELECT count(*),
          coalesce(sum(('x' || left(md5(concat_ws(',', %s)), 16))::bit(64)::bigint), 0)
        FROM %s"""
        .formatted(cells, relation);
  }

  Digest plus(Digest other) {
    return new Digest(rows + other.rows, checksum + other.checksum);
  }
}
