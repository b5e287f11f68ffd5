package dev.sluice.schemas.row.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.ByteWriter;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Converts to {@code bytea}, from Postgres's hex and escape formats. */
final class ByteaConverter implements Converter {
  private static final Pattern OCTAL = Pattern.compile("[0-3][0-7][0-7]");

  @Override
  public void convert(byte[] in, int from, int to, ByteWriter out) {
    boolean hex = to - from >= 2 && in[from] == '\\' && in[from + 1] == 'x';
    write(
        hex ? fromHex(new String(in, from + 2, to - from - 2, UTF_8)) : unescape(in, from, to),
        out);
  }

  static void write(byte[] value, ByteWriter out) {
    out.put("\\\\x").put(HexFormat.of().formatHex(value));
  }

  static byte[] fromHex(String digits) {
    try {
      return HexFormat.of().parseHex(digits);
    } catch (IllegalArgumentException e) {
      throw new BadValueException("it is not pairs of hexadecimal digits");
    }
  }

  private static byte[] unescape(byte[] in, int from, int to) {
    ByteWriter value = new ByteWriter(to - from);
    int at = from;
    while (at < to) {
      if (in[at] != '\\') {
        value.put(in[at++]);
      } else if (at + 1 < to && in[at + 1] == '\\') {
        value.put('\\');
        at += 2;
      } else {
        String octal = new String(in, at + 1, Math.min(3, to - at - 1), UTF_8);
        if (!OCTAL.matcher(octal).matches()) {
          throw new BadValueException(
              "a backslash is followed by neither another nor three octal digits");
        }
        value.put(Integer.parseInt(octal, 8));
        at += 4;
      }
    }
    return value.toArray();
  }
}
