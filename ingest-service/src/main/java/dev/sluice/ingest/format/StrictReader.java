package dev.sluice.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Locale;

/**
 * Decodes text, and fails on a bad byte only once all before it has been read. The JDK's reader
 * fails a buffer early, and then nobody can name the line.
 */
final class StrictReader extends Reader {
  private static final byte[] UTF_8_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final byte[] UTF_16BE_MARK = {(byte) 0xFE, (byte) 0xFF};
  private static final byte[] UTF_16LE_MARK = {(byte) 0xFF, (byte) 0xFE};
  private static final int BUFFER_SIZE = 1 << 16;

  private final InputStream in;
  private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER_SIZE).flip();
  private final CharBuffer chars = CharBuffer.allocate(BUFFER_SIZE).flip();
  private CharsetDecoder decoder;
  private boolean started;
  private boolean ended;

  StrictReader(InputStream in, Charset charset) {
    this.in = in;
    this.decoder = charset.newDecoder();
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    if (!started) {
      started = true;
      start();
    }
    if (!chars.hasRemaining() && !decode()) {
      return -1;
    }
    int count = Math.min(length, chars.remaining());
    chars.get(target, offset, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Only a byte-order mark, or the pattern of UTF-8, shows that the declared encoding is wrong. */
  private void start() throws IOException {
    Charset declared = decoder.charset();
    boolean takesAnyByte = declared.canEncode() && declared.newEncoder().maxBytesPerChar() == 1;
    bytes.clear().put(in.readNBytes(takesAnyByte ? BUFFER_SIZE : UTF_8_MARK.length)).flip();
    if (startsWith(UTF_8_MARK) && !declared.equals(UTF_8)) {
      throw mistaken("is marked as", UTF_8);
    }
    if (startsWith(UTF_16BE_MARK) || startsWith(UTF_16LE_MARK)) {
      if (takesAnyByte) {
        throw mistaken("is marked as", UTF_16);
      }
      decoder = declared.equals(UTF_8) ? UTF_16.newDecoder() : decoder;
    } else if (takesAnyByte && isUtf8BeyondAscii()) {
      throw mistaken("has its accented letters in", UTF_8);
    }
    if (decode() && chars.get(0) == '\uFEFF') {
      chars.position(1);
    }
  }

  private boolean startsWith(byte[] mark) {
    return bytes.limit() >= mark.length
        && bytes.slice(0, mark.length).equals(ByteBuffer.wrap(mark));
  }

  private boolean isUtf8BeyondAscii() {
    ByteBuffer start = bytes.duplicate();
    CharBuffer text = CharBuffer.allocate(BUFFER_SIZE);
    return !UTF_8.newDecoder().decode(start, text, bytes.limit() < BUFFER_SIZE).isError()
        && text.position() < start.position();
  }

  private DamagedInputException mistaken(String evidence, Charset real) {
    return new DamagedInputException(
        "the file %s %s, not %s; set read.encoding to %s"
            .formatted(evidence, real, decoder.charset(), real.name().toLowerCase(Locale.ROOT)),
        null);
  }

  /** Refills the characters, and returns whether there are any. */
  private boolean decode() throws IOException {
    while (true) {
      CoderResult result = decoder.decode(bytes, chars.clear(), ended);
      if (chars.flip().hasRemaining()) {
        return true;
      }
      if (result.isError()) {
        throw new DamagedInputException(
            ("the byte 0x%02X is not valid %s; set read.encoding to the file's encoding, such as"
                    + " utf-8, windows-1252, latin1 or utf-16")
                .formatted(bytes.get(bytes.position()), decoder.charset()),
            null);
      }
      if (ended) {
        return false;
      }
      bytes.compact();
      int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
      ended = count < 0;
      bytes.position(bytes.position() + Math.max(count, 0)).flip();
    }
  }
}
