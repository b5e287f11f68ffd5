package dev.sluice.schemas.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads, front to back, what a {@link ByteWriter} wrote. */
public final class ByteReader {
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private final byte[] bytes;
  private int position;

  public ByteReader(byte[] bytes) {
    this.bytes = bytes;
  }

  public byte[] array() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public boolean hasMore() {
    return position < bytes.length;
  }

  public void skip(int count) {
    position += count;
  }

  public int readByte() {
    return bytes[position++] & 0xFF;
  }

  public long readLong() {
    long value = (long) LONGS.get(bytes, position);
    position += Long.BYTES;
    return value;
  }

  public long readVarint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public int readVarint32() {
    return Math.toIntExact(readVarint());
  }

  public byte[] readSized() {
    int length = readVarint32();
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  public String readString() {
    return new String(readSized(), UTF_8);
  }

  public byte[] readRest() {
    int from = position;
    position = bytes.length;
    return Arrays.copyOfRange(bytes, from, position);
  }
}
