package dev.sluice.schemas.row.type;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.schemas.codec.ByteWriter;
import java.util.HexFormat;
import java.util.UUID;

/**
 * Converts to {@code uuid}. As in Postgres, braces may enclose it and a hyphen may follow any four
 * digits.
 */
final class UuidConverter implements Converter {
  private static final int DIGITS = 32;

  private final byte[] text = new UUID(0, 0).toString().getBytes(US_ASCII);

  @Override
  public void convert(byte[] in, int from, int to, ByteWriter out) {
    int braces = in[from] == '{' && in[to - 1] == '}' ? 1 : 0;
    int at = from + braces;
    int end = to - braces;
    int written = 0;
    for (int digit = 0; digit < DIGITS; digit++) {
      if (digit % 4 == 0 && digit > 0) {
        at += at < end && in[at] == '-' ? 1 : 0;
        written += text[written] == '-' ? 1 : 0;
      }
      if (at == end || !HexFormat.isHexDigit(in[at])) {
        throw notUuid();
      }
      text[written++] = (byte) (in[at++] | ' ');
    }
    if (at != end) {
      throw notUuid();
    }
    out.put(text);
  }

  private static BadValueException notUuid() {
    return new BadValueException("it is not 32 hexadecimal digits");
  }
}
