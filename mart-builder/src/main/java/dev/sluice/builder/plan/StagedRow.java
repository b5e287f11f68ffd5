package dev.sluice.builder.plan;

import dev.sluice.builder.history.Observation;
import dev.sluice.schemas.batch.StoredRow;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A normalized row on its way to its key partition.
 *
 * @param time its own, or {@link Micros#NEVER} if it takes its delivery's
 * @param delivery of a restored row; otherwise the batch's own is not known yet
 */
public record StagedRow(
    long hash, Kind kind, long line, long time, long delivery, byte[] key, byte[] cells)
    implements Keyed {

  /** The order is a stored format. */
  public enum Kind {
    PUT,
    DELETE,
    /** The key of a rejected row. */
    KEEP,
    /** Restored: a version began. */
    OPENED,
    /** Restored: a version ended. */
    CLOSED,
    /** A row of a dataset with no key. */
    FACT,
    /** The cells are a {@link Reject} as JSON. */
    REJECT,
    /** The deletion of one such row from a dataset with no key. */
    RETRACTION,
    /** The cells are the digests of events' ids. */
    IDS;

    public boolean keyed() {
      return compareTo(FACT) < 0;
    }

    public static Kind of(StoredRow.Kind stored) {
      return switch (stored) {
        case PUT -> PUT;
        case DELETE -> DELETE;
        case KEEP -> KEEP;
        case OPENED -> OPENED;
        case CLOSED -> CLOSED;
      };
    }

    public Observation.Kind observed() {
      return switch (this) {
        case PUT -> Observation.Kind.PUT;
        case DELETE -> Observation.Kind.DELETE;
        case KEEP -> Observation.Kind.KEEP;
        case OPENED, CLOSED, FACT, REJECT, RETRACTION, IDS ->
            throw new IllegalStateException("Not an observation: " + this);
      };
    }
  }

  private static final Kind[] KINDS = Kind.values();

  /** What a row has beside its key and its cells. */
  public record Label(Kind kind, long line, long time, long delivery) {}

  /**
   * Packs a row behind its hash and its length, so that it can be moved or passed without being
   * read.
   */
  public static void write(
      ByteWriter out, long hash, Label label, ByteWriter key, ByteWriter cells) {
    out.putLong(hash);
    int start = out.putLong(0).size();
    out.put(label.kind.ordinal())
        .putVarint(label.line)
        .putLong(label.time)
        .putVarint(label.delivery);
    out.putSized(key.array(), 0, key.size()).putSized(cells.array(), 0, cells.size());
    int end = out.size();
    out.truncate(start - Long.BYTES);
    out.putLong(end - start).truncate(end);
  }

  /** Hands over those of the packed rows that lie in a range. */
  public static void read(byte[] packed, HashRange range, Consumer<StagedRow> action) {
    ByteReader in = new ByteReader(packed);
    while (in.hasMore()) {
      long hash = in.readLong();
      int length = (int) in.readLong();
      if (range.contains(hash)) {
        action.accept(
            new StagedRow(
                hash,
                KINDS[in.readByte()],
                in.readVarint(),
                in.readLong(),
                in.readVarint(),
                in.readSized(),
                in.readSized()));
      } else {
        in.skip(length);
      }
    }
  }

  /** Divides packed rows among the 2^bits equal parts of all hashes. Empty parts are left out. */
  public static Map<Integer, ByteWriter> slice(byte[] packed, int bits) {
    Map<Integer, ByteWriter> slices = new HashMap<>();
    int capacity = (packed.length >> bits) * 5 / 4;
    ByteReader in = new ByteReader(packed);
    while (in.hasMore()) {
      int start = in.position();
      int part = HashRange.partOf(bits, in.readLong());
      in.skip((int) in.readLong());
      slices
          .computeIfAbsent(part, unused -> new ByteWriter(capacity))
          .put(packed, start, in.position());
    }
    return slices;
  }
}
