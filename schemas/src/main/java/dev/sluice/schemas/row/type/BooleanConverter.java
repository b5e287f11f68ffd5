package dev.sluice.schemas.row.type;

import dev.sluice.schemas.codec.ByteWriter;

/** Converts to {@code boolean}. */
final class BooleanConverter implements Converter {
  /** True and false by turns. */
  private static final String[] WORDS = {
    "true", "false", "t", "f", "1", "0", "yes", "no", "y", "n", "on", "off"
  };

  @Override
  public void convert(byte[] in, int from, int to, ByteWriter out) {
    for (int i = 0; i < WORDS.length; i++) {
      if (spells(in, from, to, WORDS[i])) {
        out.put(i % 2 == 0 ? 't' : 'f');
        return;
      }
    }
    throw new BadValueException(
        "it is none of " + String.join(", ", WORDS) + "; 'rename' can map other words to these");
  }

  private static boolean spells(byte[] in, int from, int to, String word) {
    if (to - from != word.length()) {
      return false;
    }
    for (int i = from; i < to; i++) {
      if (Character.toLowerCase(in[i] & 0xFF) != word.charAt(i - from)) {
        return false;
      }
    }
    return true;
  }
}
