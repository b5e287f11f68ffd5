package dev.sluice.schemas.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A growing array of bytes that is meant to be reused. {@link ByteReader} reads what it writes. */
public final class ByteWriter {
  private byte[] bytes;
  private int size;

  public ByteWriter() {
    this(64);
  }

  public ByteWriter(int capacity) {
    bytes = new byte[capacity];
  }

  /**
   * Returns the backing array, of which the first {@link #size} bytes count, until the next write.
   */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  /** Keeps only the first {@code size} bytes. */
  public void truncate(int size) {
    this.size = size;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Returns the content and starts anew. */
  public byte[] drain() {
    byte[] content = toArray();
    size = 0;
    return content;
  }

  public ByteWriter put(int oneByte) {
    reserve(1);
    bytes[size++] = (byte) oneByte;
    return this;
  }

  public ByteWriter put(byte[] source) {
    return put(source, 0, source.length);
  }

  public ByteWriter put(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, size, to - from);
    size += to - from;
    return this;
  }

  /** Writes text as UTF-8, without its length. */
  public ByteWriter put(String text) {
    return put(text.getBytes(UTF_8));
  }

  /** Writes characters if all of them are ASCII, and returns whether they are. */
  public boolean putIfAscii(char[] chars, int from, int to) {
    reserve(to - from);
    int all = 0;
    for (int i = from; i < to; i++) {
      all |= chars[i];
      bytes[size + i - from] = (byte) chars[i];
    }
    size += all < 0x80 ? to - from : 0;
    return all < 0x80;
  }

  /** Writes text if all of it is ASCII, and returns whether it is. */
  public boolean putIfAscii(String text) {
    reserve(text.length());
    int all = 0;
    for (int i = 0; i < text.length(); i++) {
      all |= text.charAt(i);
      bytes[size + i] = (byte) text.charAt(i);
    }
    size += all < 0x80 ? text.length() : 0;
    return all < 0x80;
  }

  /** Writes eight bytes, most significant first, so that bytes sort as positive numbers do. */
  public ByteWriter putLong(long value) {
    reserve(Long.BYTES);
    ByteReader.LONGS.set(bytes, size, value);
    size += Long.BYTES;
    return this;
  }

  /** Writes a number that is not negative, seven bits to a byte. */
  public ByteWriter putVarint(long value) {
    reserve(10);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  public ByteWriter putSized(byte[] source) {
    return putSized(source, 0, source.length);
  }

  /** Writes bytes after their length. */
  public ByteWriter putSized(byte[] source, int from, int to) {
    return putVarint(to - from).put(source, from, to);
  }

  public ByteWriter putSized(String text) {
    return putSized(text.getBytes(UTF_8));
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
    }
  }
}
