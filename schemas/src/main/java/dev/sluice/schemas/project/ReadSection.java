package dev.sluice.schemas.project;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;

/** Reads the settings under {@code read}. */
final class ReadSection {
  private static final List<String> KEYS =
      List.of(
          "format",
          "delimiter",
          "header",
          "encoding",
          "decimal",
          "nulls",
          "records",
          "pattern",
          "max_errors",
          "max_deletes");
  private static final List<String> UNSUPPORTED = List.of("sheet", "select", "max_rows");

  private ReadSection() {}

  /** Returns the given settings, and those of {@code base} for the rest. */
  static ReadSettings read(Setting setting, ReadSettings base) {
    Section section = new Section(setting, KEYS, UNSUPPORTED);
    return new ReadSettings(
        section.find("format").map(ReadSection::format).or(base::format),
        section.find("delimiter").map(ReadSection::delimiter).or(base::delimiter),
        section.flag("header", base.header()),
        section.find("encoding").map(ReadSection::encoding).orElse(base.encoding()),
        section.find("decimal").map(ReadSection::decimal).or(base::decimal),
        section.find("nulls").map(Setting::texts).orElse(base.nulls()),
        section.text("records").or(base::records),
        section.find("pattern").map(ReadSection::pattern).or(base::pattern),
        section
            .find("max_errors")
            .map(max -> max.number(0, Long.MAX_VALUE))
            .orElse(base.maxErrors()),
        section.find("max_deletes").map(ReadSection::deleteLimit).orElse(base.maxDeletes()));
  }

  /** Returns the default settings but for {@code max_deletes}. */
  static ReadSettings withDeleteLimit(Setting limit) {
    ReadSettings base = ReadSettings.DEFAULT;
    return new ReadSettings(
        base.format(),
        base.delimiter(),
        base.header(),
        base.encoding(),
        base.decimal(),
        base.nulls(),
        base.records(),
        base.pattern(),
        base.maxErrors(),
        deleteLimit(limit));
  }

  private static ReadSettings.Format format(Setting setting) {
    if (setting.text().equalsIgnoreCase("xlsx")) {
      throw setting.unsupported("The format xlsx");
    }
    return setting.choice(ReadSettings.Format.class);
  }

  private static String delimiter(Setting setting) {
    String text = setting.nonEmptyText();
    if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
      return "\t";
    }
    if (!text.matches("[^\"\r\n]") || text.length() != 1) {
      throw setting.invalid("write one character other than a double quote or a line break");
    }
    return text;
  }

  private static String encoding(Setting setting) {
    String name = setting.nonEmptyText();
    try {
      // Python's spellings, which Java lacks, are common in data work.
      return Charset.forName(
              name.replaceFirst("(?i)^latin[-_]", "latin").replaceFirst("(?i)-sig$", ""))
          .name();
    } catch (IllegalArgumentException e) {
      throw setting.invalid(
          "name an encoding such as utf-8, utf-16, windows-1252, latin1 or cp850");
    }
  }

  private static String decimal(Setting setting) {
    if (!setting.nonEmptyText().matches("[.,]")) {
      throw setting.invalid("write \",\" or \".\"");
    }
    return setting.text();
  }

  private static String pattern(Setting setting) {
    String pattern = setting.nonEmptyText();
    if (pattern.equalsIgnoreCase("common") || pattern.equalsIgnoreCase("combined")) {
      return pattern.toLowerCase(Locale.ROOT);
    }
    try {
      if (Pattern.compile(pattern).namedGroups().isEmpty()) {
        throw setting.invalid(
            "write common, combined, or an expression with groups like (?<name>...)");
      }
      return pattern;
    } catch (PatternSyntaxException e) {
      throw setting.invalid(e.getDescription() + "; the syntax is RE2's");
    }
  }

  private static DeleteLimit deleteLimit(Setting setting) {
    String text = setting.text().replace(" ", "");
    if (text.matches("\\d[\\d_]*")) {
      return new DeleteLimit.Count(setting.number(0, Long.MAX_VALUE));
    }
    if (text.matches("\\d*\\.?\\d+%?")) {
      double share = new BigDecimal(text.replace("%", "e-2")).doubleValue();
      if (share <= 1) {
        return new DeleteLimit.Share(share);
      }
    }
    throw setting.invalid("write a share up to 100%, such as 80% or 0.8, or a number of rows");
  }
}
