package dev.sluice.schemas.batch;

import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;

/**
 * One thing that Postgres holds about a key, on its way back into stream state.
 *
 * @param line orders what one delivery said about one key at one time; otherwise 0
 * @param cells canonical {@code COPY} text
 */
public record StoredRow(Kind kind, long time, long delivery, long line, byte[] cells) {

  /** The first three are the observations that the ledger stores. The order is a stored format. */
  public enum Kind {
    PUT,
    DELETE,
    KEEP,
    /** A version begins. */
    OPENED,
    /** A version ends. */
    CLOSED
  }

  private static final Kind[] KINDS = Kind.values();

  public static StoredRow read(ByteReader in) {
    return new StoredRow(KINDS[in.readByte()], in.readLong(), in.readVarint(), in.readVarint(), in.readSized());
  }

  public void write(ByteWriter out) {
    out.put(kind.ordinal()).putLong(time).putVarint(delivery).putVarint(line).putSized(cells);
  }
}
