package dev.sluice.schemas.row.type;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Finds halves of characters. JSON can spell them, and UTF-8 cannot. */
public final class Surrogates {
  public static final String REASON = "it holds half of a surrogate pair, which is no character";

  private Surrogates() {}

  public static boolean hasLone(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return !UTF_8.newEncoder().canEncode(text);
      }
    }
    return false;
  }
}
