package dev.sluice.catalog;

/** Spells text as a cell of {@code COPY}'s text format. */
public final class CopyText {
  public static final String NULL = "\\N";

  private CopyText() {}

  /** Escapes text. A NUL, which Postgres cannot store, becomes the symbol for one. */
  public static String cell(String text) {
    return text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r").replace('\0', '␀');
  }
}
