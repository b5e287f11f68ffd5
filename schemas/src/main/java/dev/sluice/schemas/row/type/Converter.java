package dev.sluice.schemas.row.type;

import dev.sluice.schemas.codec.ByteWriter;
import java.util.Arrays;

/** Converts the cells of one column. A converter serves one thread. */
public interface Converter {
  /**
   * Appends the canonical text of a cell, which is empty only in a text column.
   *
   * @throws BadValueException if it is no value of the type; a part may have been written
   */
  void convert(byte[] in, int from, int to, ByteWriter out);

  /** Compares canonical values. Unless the type has an order, only equality has a meaning. */
  default int compare(byte[] value, int from, int to, byte[] other) {
    return Arrays.compareUnsigned(value, from, to, other, 0, other.length);
  }
}
