package dev.sluice.builder.store;

import dev.sluice.builder.history.Observation;
import dev.sluice.builder.history.Stamp;
import dev.sluice.builder.history.Version;
import dev.sluice.builder.plan.Keyed;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.Micros;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is at hand about a key without reading its past.
 *
 * @param past the reach of its other observations, if it has any
 */
public record Head(long hash, byte[] key, @Nullable Version current, @Nullable Past past)
    implements Keyed {
  private static final int HAS_CURRENT = 1;
  private static final int HAS_PAST = 2;
  private static final int REGULAR = 4;
  private static final int OPENER_DIFFERS = 8;

  /** The latest time and the highest delivery among some observations. */
  public record Past(long time, long delivery) {
    /** Returns the reach of more observations as well. */
    public static @Nullable Past extend(@Nullable Past past, List<Observation> more) {
      Past reach = past;
      for (Observation observation : more) {
        Stamp stamp = observation.stamp();
        reach =
            reach == null
                ? new Past(stamp.time(), stamp.delivery())
                : new Past(
                    Math.max(reach.time, stamp.time()), Math.max(reach.delivery, stamp.delivery()));
      }
      return reach;
    }
  }

  /** Returns the head of a key about which nothing is known. */
  public static Head blank(Keyed key) {
    return new Head(key.hash(), key.key(), null, null);
  }

  boolean isBlank() {
    return current == null && past == null;
  }

  /** Tells whether all that is known of the key lies before a time. */
  public boolean endsBefore(long time) {
    return (current == null || current.from() < time) && (past == null || past.time < time);
  }

  /** Tells whether a delivery may have left an observation about the key. */
  public boolean mayKnow(long delivery) {
    return (current != null && current.delivery() == delivery)
        || (past != null && past.delivery >= delivery);
  }

  /** Moves past a head without copying any of it, and returns its hash. */
  static long skip(ByteReader in) {
    long hash = in.readLong();
    in.skip(in.readVarint32());
    int flags = in.readByte();
    if ((flags & HAS_CURRENT) != 0) {
      in.skip(Long.BYTES);
      in.readVarint();
      in.readVarint();
      in.skip(in.readVarint32());
      in.skip((flags & OPENER_DIFFERS) != 0 ? in.readVarint32() : 0);
    }
    if ((flags & HAS_PAST) != 0) {
      in.skip(Long.BYTES);
      in.readVarint();
    }
    return hash;
  }

  static Head read(ByteReader in) {
    long hash = in.readLong();
    byte[] key = in.readSized();
    int flags = in.readByte();
    Version current = null;
    if ((flags & HAS_CURRENT) != 0) {
      Stamp stamp = new Stamp(in.readLong(), in.readVarint(), in.readVarint());
      byte[] row = in.readSized();
      byte[] cells = (flags & OPENER_DIFFERS) != 0 ? in.readSized() : row;
      current =
          new Version(
              new Observation(stamp, Observation.Kind.PUT, cells, (flags & REGULAR) != 0),
              Micros.NEVER,
              row);
    }
    return new Head(
        hash,
        key,
        current,
        (flags & HAS_PAST) != 0 ? new Past(in.readLong(), in.readVarint()) : null);
  }

  void write(ByteWriter out) {
    out.putLong(hash).putSized(key);
    int flags = past == null ? 0 : HAS_PAST;
    if (current == null) {
      out.put(flags);
    } else {
      Observation opener = current.opener();
      boolean differs = !Arrays.equals(opener.cells(), current.row());
      out.put(
          flags | HAS_CURRENT | (opener.regular() ? REGULAR : 0) | (differs ? OPENER_DIFFERS : 0));
      out.putLong(opener.stamp().time())
          .putVarint(opener.stamp().delivery())
          .putVarint(opener.stamp().line());
      out.putSized(current.row());
      if (differs) {
        out.putSized(opener.cells());
      }
    }
    if (past != null) {
      out.putLong(past.time).putVarint(past.delivery);
    }
  }
}
