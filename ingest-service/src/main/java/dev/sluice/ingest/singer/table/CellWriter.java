package dev.sluice.ingest.singer.table;

import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.ingest.singer.protocol.Members;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.row.RawRowWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes values as cells, and counts those that Postgres cannot hold to the letter. */
public final class CellWriter {
  private static final Pattern ESCAPED_NUL = Pattern.compile("(?<!\\\\)((?:\\\\\\\\)*+)\\\\u0000");
  private static final Pattern FINE_FRACTION = Pattern.compile("(:\\d\\d\\.\\d{6})(\\d+)");

  private long nuls;
  private long cutTimes;

  /** Says what had to be changed. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (nuls > 0) {
      notes.add(
          "%,d values held NUL, which Postgres cannot store; it is now U+FFFD".formatted(nuls));
    }
    if (cutTimes > 0) {
      notes.add(
          "%,d times were cut to the microsecond, which is as fine as Postgres counts"
              .formatted(cutTimes));
    }
    return notes;
  }

  void write(Members values, int member, Kind kind, RawRowWriter out) {
    JsonToken token = values.token(member);
    char[] chars = values.chars();
    int from = values.from(member);
    int to = values.to(member);
    if (token == JsonToken.VALUE_NULL) {
      out.nothing();
    } else if (token != JsonToken.VALUE_STRING) {
      if (kind == Kind.JSONB || token.isStructStart()) {
        out.json(kind == Kind.JSONB ? withoutEscapedNul(values.text(member)) : values.text(member));
      } else {
        out.text(chars, from, to);
      }
    } else if (hasNul(chars, from, to)) {
      nuls++;
      out.text(values.text(member).replace('\0', '\uFFFD'));
    } else if (kind == Kind.JSONB && from == to) {
      out.json("\"\""); // An empty cell would be NULL.
    } else if (kind == Kind.BYTEA) {
      String digits = values.text(member).replaceFirst("^0[xX]", "");
      out.text((digits.length() % 2 == 0 ? "\\x" : "\\x0") + digits);
    } else if ((kind == Kind.TIMESTAMPTZ || kind == Kind.TIMESTAMP || kind == Kind.TIME)
        && mayBeFiner(chars, from, to)) {
      Matcher fraction = FINE_FRACTION.matcher(values.text(member));
      cutTimes += fraction.find() && !fraction.group(2).matches("0+") ? 1 : 0;
      out.text(toMicroseconds(values.text(member)));
    } else {
      out.text(chars, from, to);
    }
  }

  static String toMicroseconds(String time) {
    return mayBeFiner(time.toCharArray(), 0, time.length())
        ? FINE_FRACTION.matcher(time).replaceFirst("$1")
        : time;
  }

  private static boolean mayBeFiner(char[] chars, int from, int to) {
    int digits = 0;
    for (int i = from; i < to && digits < 7; i++) {
      digits = chars[i] >= '0' && chars[i] <= '9' ? digits + 1 : 0;
    }
    return digits == 7;
  }

  private String withoutEscapedNul(String json) {
    if (!json.contains("\\u0000")) {
      return json;
    }
    String replaced = ESCAPED_NUL.matcher(json).replaceAll("$1\uFFFD");
    nuls += replaced.equals(json) ? 0 : 1;
    return replaced;
  }

  private static boolean hasNul(char[] chars, int from, int to) {
    for (int i = from; i < to; i++) {
      if (chars[i] == 0) {
        return true;
      }
    }
    return false;
  }
}
