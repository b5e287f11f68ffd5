package dev.sluice.schemas.row.type;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Shows a value in a message: quoted, short and on one line. */
public final class Excerpt {
  private static final int MAX_CHARACTERS = 60;

  private Excerpt() {}

  public static String of(byte[] bytes, int from, int to) {
    return of(new String(bytes, from, Math.min(to - from, 4 * (MAX_CHARACTERS + 1)), UTF_8));
  }

  public static String of(String value) {
    StringBuilder shown = new StringBuilder("'");
    value
        .codePoints()
        .limit(MAX_CHARACTERS)
        .forEach(
            c ->
                shown.append(
                    Character.isISOControl(c) ? "\\x%02x".formatted(c) : Character.toString(c)));
    return shown + (value.codePointCount(0, value.length()) > MAX_CHARACTERS ? "...'" : "'");
  }
}
