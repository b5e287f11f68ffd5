package dev.sluice.ingest.singer.tap;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.codec.ByteWriter;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How Postgres's text of a value becomes JSON. */
enum Encoding {
  INTEGER("integer", "integer"),
  DECIMAL("number", "number"),
  FLOAT("number", "number"),
  BOOLEAN("boolean", "boolean"),
  TEXT("string", "string"),
  MOMENT("string", "timestamp"),
  HSTORE("object", "object");

  private static final byte[] MIDNIGHT = "T00:00:00".getBytes(US_ASCII);
  private static final byte[] UTC = "+00:00".getBytes(US_ASCII);
  private static final Pattern HSTORE_TOKEN =
      Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|NULL", Pattern.DOTALL);

  final String jsonType;

  /** Names the catalog's definition of an array of such values. */
  final String arrayDefinition;

  Encoding(String jsonType, String element) {
    this.jsonType = jsonType;
    this.arrayDefinition = "sdc_recursive_" + element + "_array";
  }

  void write(byte[] in, int from, int to, ByteWriter out) {
    switch (this) {
      case INTEGER -> out.put(in, from, to);
      case DECIMAL, FLOAT -> number(in, from, to, out);
      case BOOLEAN -> out.put(in[from] == 't' || in[from] == '1' ? "true" : "false");
      case TEXT -> string(in, from, to, out);
      case MOMENT -> moment(in, from, to, out);
      case HSTORE -> hstore(new String(in, from, to - from, UTF_8), out);
    }
  }

  /** Writes an array of any dimensions, such as <code>{{1,NULL},{"a b",3}}</code>. */
  void writeArray(byte[] in, int from, int to, ByteWriter out) {
    int at = from;
    while (in[at] != '{') {
      at++; // Bounds that do not start at 1 stand in front.
    }
    ByteWriter element = new ByteWriter();
    while (at < to) {
      if (in[at] == '{' || in[at] == '}' || in[at] == ',') {
        out.put(in[at] == '{' ? '[' : in[at] == '}' ? ']' : ',');
        at++;
        continue;
      }
      boolean quoted = in[at] == '"';
      element.truncate(0);
      for (at += quoted ? 1 : 0; quoted ? in[at] != '"' : in[at] != ',' && in[at] != '}'; at++) {
        element.put(in[in[at] == '\\' ? ++at : at]);
      }
      at += quoted ? 1 : 0;
      if (!quoted && new String(element.array(), 0, element.size(), UTF_8).equals("NULL")) {
        out.put("null");
      } else {
        write(element.array(), 0, element.size(), out);
      }
    }
  }

  /** JSON has no number for NaN or an infinity, so these travel as text. */
  private void number(byte[] in, int from, int to, ByteWriter out) {
    if (in[to - 1] > '9') {
      string(in, from, to, out);
      return;
    }
    out.put(in, from, to);
    if (this == FLOAT && indexOf(in, from, to, '.') == to && indexOf(in, from, to, 'e') == to) {
      out.put('.').put('0');
    }
  }

  private static void string(byte[] in, int from, int to, ByteWriter out) {
    out.put('"');
    int plain = from;
    for (int i = from; i < to; i++) {
      byte b = in[i];
      if (b == '"' || b == '\\' || (b >= 0 && b < ' ')) {
        out.put(in, plain, i).put('\\');
        int named = "\"\\\n\r\t".indexOf(b);
        out.put(
            named >= 0
                ? "\"\\nrt".substring(named, named + 1)
                : "u00" + HexFormat.of().toHexDigits(b));
        plain = i + 1;
      }
    }
    out.put(in, plain, to).put('"');
  }

  /** Takes a date or a timestamp in UTC. Infinity, BC and years above 9999 stay what they are. */
  private static void moment(byte[] in, int from, int to, ByteWriter out) {
    if (in[to - 1] == 'y') {
      string(in, from, to, out);
      return;
    }
    int era = in[to - 1] == 'C' ? to - " BC".length() : to;
    int end = indexOf(in, from, era, '+');
    int space = indexOf(in, from, end, ' ');
    out.put('"').put(in, from, space);
    if (space == end) {
      out.put(MIDNIGHT);
    } else {
      out.put('T').put(in, space + 1, end);
      int point = indexOf(in, space, end, '.');
      for (int digits = end - point - 1; point < end && digits < 6; digits++) {
        out.put('0');
      }
    }
    out.put(UTC).put(in, era, to).put('"');
  }

  private static void hstore(String text, ByteWriter out) {
    out.put('{');
    Matcher tokens = HSTORE_TOKEN.matcher(text);
    for (int i = 0; tokens.find(); i++) {
      String token = tokens.group();
      out.put(i == 0 ? "" : i % 2 == 0 ? "," : ":");
      if (token.equals("NULL")) {
        out.put("null");
      } else {
        byte[] plain = token.replaceAll("(?s)\\\\(.)", "$1").getBytes(UTF_8);
        string(plain, 1, plain.length - 1, out);
      }
    }
    out.put('}');
  }

  private static int indexOf(byte[] in, int from, int to, char wanted) {
    int at = from;
    while (at < to && in[at] != wanted) {
      at++;
    }
    return at;
  }
}
