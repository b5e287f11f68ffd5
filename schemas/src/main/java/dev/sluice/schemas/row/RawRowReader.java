package dev.sluice.schemas.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.error.RejectCode;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the rows that a {@link RawRowWriter} packed. Cells are UTF-8, and are not copied.
 */
public final class RawRowReader {
  private static final CellKind[] KINDS = CellKind.values();

  private final ByteReader in;
  private int[] tags = new int[16];
  private int[] starts = new int[16];
  private int cells;
  private long line;
  private int recordStart;
  private int recordLength;
  private @Nullable Reject unreadable;
  private @Nullable Heading heading;

  public RawRowReader(byte[] chunk) {
    in = new ByteReader(chunk);
  }

  /** Moves to the next row, if there is one. */
  public boolean next() {
    if (!in.hasMore()) {
      return false;
    }
    line = in.readVarint();
    cells = 0;
    recordStart = -1;
    unreadable = null;
    int tag = in.readVarint32();
    heading = tag == RawRowWriter.HEADED ? Heading.read(in) : null;
    tag = heading == null ? tag : in.readVarint32();
    for (; (tag & RawRowWriter.END) == 0; tag = in.readVarint32()) {
      if (cells == tags.length) {
        tags = Arrays.copyOf(tags, cells * 2);
        starts = Arrays.copyOf(starts, cells * 2);
      }
      tags[cells] = tag;
      starts[cells++] = in.position();
      in.skip(tag >>> RawRowWriter.KIND_BITS);
    }
    if (tag == RawRowWriter.END_WITH_TEXT) {
      recordLength = in.readVarint32();
      recordStart = in.position();
      in.skip(recordLength);
    } else if (tag == RawRowWriter.END_UNREADABLE) {
      RejectCode code = RejectCode.valueOf(in.readString());
      unreadable = new Reject(line, Optional.empty(), code, in.readString(), in.readString());
    }
    return true;
  }

  public long line() {
    return line;
  }

  /** Returns the heading of a stream's row. */
  @Nullable Heading heading() {
    return heading;
  }

  /** Returns why the record could not be read, in which case the row has no cells. */
  public Optional<Reject> unreadable() {
    return Optional.ofNullable(unreadable);
  }

  public int cells() {
    return cells;
  }

  public CellKind kind(int cell) {
    return KINDS[tags[cell] & 3];
  }

  /** Returns the array that {@link #from} and {@link #to} point into. */
  public byte[] array() {
    return in.array();
  }

  public int from(int cell) {
    return starts[cell];
  }

  public int to(int cell) {
    return starts[cell] + (tags[cell] >>> RawRowWriter.KIND_BITS);
  }

  public String text(int cell) {
    return new String(array(), from(cell), to(cell) - from(cell), UTF_8);
  }

  /** Returns the record that the row was read from. */
  public String record(String delimiter) {
    if (recordStart >= 0) {
      return new String(array(), recordStart, recordLength, UTF_8);
    }
    return DelimitedText.join(IntStream.range(0, cells).mapToObj(this::text).toList(), delimiter);
  }
}
