package dev.sluice.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;

/**
 * Decodes text, and fails on a bad byte only once all before it has been read. The JDK's reader
 * fails a buffer early, and then nobody can name the line.
 */
final class StrictReader extends Reader {
  private static final byte[] UTF_8_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final int BUFFER_SIZE = 1 << 16;

  private final InputStream in;
  private final CharsetDecoder decoder;
  private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER_SIZE).flip();
  private final CharBuffer chars = CharBuffer.allocate(BUFFER_SIZE).flip();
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
      skipByteOrderMark();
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

  private void skipByteOrderMark() throws IOException {
    byte[] start = in.readNBytes(UTF_8_MARK.length);
    if (Arrays.equals(start, UTF_8_MARK) && !decoder.charset().equals(UTF_8)) {
      throw new DamagedInputException(
          "the file is marked as UTF-8, not " + decoder.charset() + "; set read.encoding to utf-8",
          null);
    }
    bytes.clear().put(start).flip();
    if (decode() && chars.get(0) == '\uFEFF') {
      chars.position(1);
    }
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
