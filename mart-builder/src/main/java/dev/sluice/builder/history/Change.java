package dev.sluice.builder.history;

import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;

/**
 * One signed change to what Postgres holds.
 *
 * @param from when the version begins, or the observation's time
 * @param to when a closed version ends, or the observation's line
 */
public record Change(Kind kind, long from, long to, long delivery, byte[] row) {

  /** The order is a stored format. */
  public enum Kind {
    /** A row becomes current, where its key had none. */
    OPENED,
    /** A row becomes current in place of another. */
    SUPERSEDING,
    /** A row is no longer current, and no other takes its place. */
    ENDED,
    /** A version joins the closed ones. */
    CLOSED,
    /** A version leaves the closed ones. */
    WITHDRAWN,
    /** An observation that no version implies is kept; the row starts with its kind. */
    OBSERVED,
    /** Such an observation is no longer kept. */
    FORGOTTEN,
    /** A bad row; the row is its {@link Reject} as JSON. */
    REJECTED,
    /** The row is the digests of events' ids, 16 bytes each. */
    IDENTIFIED,
    /** A summary of some values of the field whose id is {@code from}. */
    MEASURED
  }

  private static final Kind[] KINDS = Kind.values();

  public static Change read(ByteReader in) {
    return new Change(
        KINDS[in.readByte()], in.readLong(), in.readLong(), in.readVarint(), in.readSized());
  }

  public void write(ByteWriter out) {
    out.put(kind.ordinal()).putLong(from).putLong(to).putVarint(delivery).putSized(row);
  }

  static Change of(Kind kind, Version version) {
    return new Change(kind, version.from(), version.to(), version.delivery(), version.row());
  }

  static Change of(Kind kind, Observation observation) {
    Stamp stamp = observation.stamp();
    byte[] row =
        new ByteWriter()
            .put(observation.kind().name())
            .put('\t')
            .put(observation.cells())
            .toArray();
    return new Change(kind, stamp.time(), stamp.line(), stamp.delivery(), row);
  }
}
