package dev.sluice.schemas.row;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.sluice.schemas.row.type.BadValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Replaces every match of a regular expression. In the replacement, {@code \1} is a group and
 * {@code \\} a backslash.
 */
final class Rewrite {
  private final Pattern pattern;

  // The replacement is texts with a group between each two.
  private final List<String> texts = new ArrayList<>();
  private final List<Integer> groups = new ArrayList<>();

  /**
   * Throws {@link IllegalArgumentException} if the replacement names a group that the pattern
   * lacks.
   */
  Rewrite(Pattern pattern, String replacement) {
    this.pattern = pattern;
    StringBuilder text = new StringBuilder();
    int at = 0;
    while (at < replacement.length()) {
      char c = replacement.charAt(at++);
      char next = at < replacement.length() ? replacement.charAt(at) : ' ';
      if (c == '\\' && next >= '0' && next <= '9') {
        if (next - '0' > pattern.groupCount()) {
          throw new IllegalArgumentException("it has no group " + next);
        }
        texts.add(text.toString());
        groups.add(next - '0');
        text.setLength(0);
        at++;
      } else {
        text.append(c);
        at += c == '\\' && next == '\\' ? 1 : 0;
      }
    }
    texts.add(text.toString());
  }

  boolean matches(String value) {
    return pattern.matcher(value).find();
  }

  String apply(String value) {
    Matcher matcher = pattern.matcher(value);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    int lastEnd = -1;
    while (matcher.find()) {
      // An empty match right after another would make ".*" replace a value twice.
      boolean insidePair =
          matcher.start() < value.length()
              && Character.isLowSurrogate(value.charAt(matcher.start()));
      if (matcher.end() == lastEnd || insidePair) {
        continue;
      }
      result.append(value, copied, matcher.start()).append(texts.get(0));
      for (int i = 0; i < groups.size(); i++) {
        result.append(Objects.toString(matcher.group(groups.get(i)), "")).append(texts.get(i + 1));
      }
      if (result.length() > RawRowWriter.MAX_ROW_BYTES) {
        throw new BadValueException("'rewrite' makes it larger than a row may be");
      }
      copied = matcher.end();
      lastEnd = copied;
    }
    return lastEnd < 0 ? value : result.append(value, copied, value.length()).toString();
  }
}
