package dev.sluice.ingest.format;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.project.ReadSettings.Format;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowWriter;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits the lines of a log by {@code read.pattern}. */
final class LogSplitter implements RecordSplitter {
  // The JDK's engine is the faster one, and atomic groups keep these two patterns linear in it.
  private static final String REQUEST =
      "(\\S++) (\\S++) (?>(.+?) \\[)([^]]++)] \"(?>(.*?)\" (\\d{3}|-) (\\d++|-))";
  private static final Pattern COMMON = Pattern.compile(REQUEST + "\\s*+", Pattern.DOTALL);
  private static final Pattern COMBINED =
      Pattern.compile(
          REQUEST + " \"(?>(.*?)\" \")(?>(.*?)\"(?= [\"\\d]|\\s*+$))\\s*+", Pattern.DOTALL);
  private static final List<String> PRESET_FIELDS =
      List.of("host", "ident", "user", "time", "request", "status", "bytes", "referer", "agent");

  /** Writes the cells of a line if it matches, and returns whether it does. */
  private interface Grammar {
    boolean split(String line, RawRowWriter out);
  }

  private final String pattern;
  private final Grammar grammar;
  private final Layout layout;

  LogSplitter(String file, Dataset dataset, ReadSettings read) {
    pattern =
        read.pattern()
            .orElseThrow(
                () ->
                    new ConfigurationException(
                        "Cannot read %s as a log: set read.pattern to common, combined or an expression with named groups"
                            .formatted(file)));
    List<String> fields;
    if (pattern.equals("common") || pattern.equals("combined")) {
      Matcher matcher = (pattern.equals("common") ? COMMON : COMBINED).matcher("");
      fields = PRESET_FIELDS.subList(0, matcher.groupCount());
      grammar = preset(matcher);
    } else {
      com.google.re2j.Pattern compiled = com.google.re2j.Pattern.compile(pattern);
      fields =
          compiled.namedGroups().entrySet().stream()
              .sorted(Map.Entry.comparingByValue())
              .map(Map.Entry::getKey)
              .toList();
      grammar = namedGroups(compiled, fields);
    }
    layout =
        Layouts.byName(Format.LOG, fields, " ", dataset, cause -> Messages.refusal(file, 1, cause));
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public void write(long line, String record, RawRowWriter out) {
    out.begin(line);
    if (grammar.split(record, out)) {
      out.end(record);
    } else {
      out.endUnreadable(
          RejectCode.MALFORMED,
          "The line does not match read.pattern " + Messages.quote(pattern) + " from start to end",
          record);
    }
  }

  @Override
  public List<String> notes() {
    return Layouts.notes(layout);
  }

  private static Grammar preset(Matcher matcher) {
    return (line, out) -> {
      if (!matcher.reset(line).matches()) {
        return false;
      }
      for (int group = 1; group <= matcher.groupCount(); group++) {
        String text = matcher.group(group);
        cell(text.equals("-") ? null : text, out);
      }
      return true;
    };
  }

  private static Grammar namedGroups(com.google.re2j.Pattern pattern, List<String> groups) {
    return (line, out) -> {
      com.google.re2j.Matcher matcher = pattern.matcher(line);
      if (!matcher.matches()) {
        return false;
      }
      groups.forEach(group -> cell(matcher.group(group), out));
      return true;
    };
  }

  private static void cell(@Nullable String text, RawRowWriter out) {
    if (text == null) {
      out.nothing();
    } else {
      out.text(text);
    }
  }
}
