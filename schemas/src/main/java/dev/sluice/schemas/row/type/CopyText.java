package dev.sluice.schemas.row.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The escapes of {@code COPY}'s text format. */
public final class CopyText {
  public static final String NULL = "\\N";

  static final String HAS_NUL = "Postgres cannot store the NUL character; 'rewrite' can remove it";

  /** The letters for the characters from backspace to carriage return. */
  private static final String CONTROL_LETTERS = "btnvfr";

  private CopyText() {}

  /** Spells text as a cell. A NUL, which Postgres cannot store, becomes the symbol for one. */
  public static String cell(String text) {
    byte[] bytes = text.replace('\0', '␀').getBytes(UTF_8);
    ByteWriter out = new ByteWriter(bytes.length);
    escape(bytes, 0, bytes.length, out);
    return new String(out.array(), 0, out.size(), UTF_8);
  }

  /** Returns the bytes that a cell stands for. */
  public static byte[] unescape(byte[] cell, int from, int to) {
    ByteWriter out = new ByteWriter(to - from);
    for (int i = from; i < to; i++) {
      int control = cell[i] == '\\' ? CONTROL_LETTERS.indexOf(cell[++i]) : -1;
      out.put(control < 0 ? cell[i] : '\b' + control);
    }
    return out.toArray();
  }

  /** Returns the values of a line that {@code COPY} wrote, which has so many and a line end. */
  public static List<@Nullable String> values(byte[] line, int count) {
    List<@Nullable String> values = new ArrayList<>(count);
    for (int from = 0; values.size() < count; ) {
      int to = from;
      boolean escaped = false;
      for (; line[to] != '\t' && line[to] != '\n'; to++) {
        escaped |= line[to] == '\\';
      }
      if (!escaped) {
        values.add(new String(line, from, to - from, UTF_8));
      } else {
        boolean isNull = line[from] == '\\' && line[from + 1] == 'N';
        values.add(isNull ? null : new String(unescape(line, from, to), UTF_8));
      }
      from = to + 1;
    }
    return values;
  }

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
