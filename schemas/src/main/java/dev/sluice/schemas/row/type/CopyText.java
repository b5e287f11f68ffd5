package dev.sluice.schemas.row.type;

import dev.sluice.schemas.codec.ByteWriter;

/** The escapes of {@code COPY}'s text format. */
final class CopyText {
  static final String HAS_NUL = "Postgres cannot store the NUL character; 'rewrite' can remove it";

  /** The letters for the characters from backspace to carriage return. */
  private static final String CONTROL_LETTERS = "btnvfr";

  private CopyText() {}

  static void escape(byte[] in, int from, int to, ByteWriter out) {
    int copied = from;
    for (int i = from; i < to; i++) {
      int c = in[i] & 0xFF;
      if (c > '\r' && c != '\\') {
        continue;
      }
      if (c == 0) {
        throw new BadValueException(HAS_NUL);
      }
      if (c >= '\b') {
        out.put(in, copied, i).put('\\').put(c == '\\' ? c : CONTROL_LETTERS.charAt(c - '\b'));
        copied = i + 1;
      }
    }
    out.put(in, copied, to);
  }
}
