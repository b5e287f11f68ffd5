package dev.sluice.schemas.project;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sluice.schemas.row.type.Projection;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads the settings under {@code read}. */
final class ReadSection {
  private static final List<String> KEYS =
      List.of(
          "format",
          "delimiter",
          "header",
          "fields",
          "encoding",
          "decimal",
          "nulls",
          "strip",
          "records",
          "pattern",
          "sheet",
          "member",
          "crs",
          "select",
          "skip",
          "pad",
          "instruction",
          "warnings",
          "max_rows",
          "max_expansion",
          "max_errors",
          "max_deletes");

  private ReadSection() {}

  /** Returns the given settings, and those of {@code base} for the rest. */
  static ReadSettings read(Setting setting, ReadSettings base) {
    Section section = new Section(setting, KEYS);
    return base.with(
        read -> {
          read.format =
              section
                  .find("format")
                  .map(format -> format.choice(ReadSettings.Format.class))
                  .or(base::format);
          read.delimiter =
              section.find("delimiter").map(ReadSection::delimiter).or(base::delimiter);
          read.header = section.flag("header", base.header());
          read.fields = section.find("fields").map(Setting::texts).orElse(base.fields());
          read.encoding =
              section.find("encoding").map(ReadSection::encoding).orElse(base.encoding());
          read.decimal = section.find("decimal").map(ReadSection::decimal).or(base::decimal);
          read.nulls = section.find("nulls").map(Setting::texts).orElse(base.nulls());
          read.strip = section.flag("strip", base.strip());
          read.records = section.text("records").or(base::records);
          read.pattern = section.find("pattern").map(ReadSection::pattern).or(base::pattern);
          read.sheet = section.text("sheet").or(base::sheet);
          read.member = section.text("member").or(base::member);
          read.crs = section.find("crs").map(ReadSection::crs).or(base::crs);
          read.select = section.find("select").map(ReadSection::select).orElse(base.select());
          read.skip = section.find("skip").map(ReadSection::select).orElse(base.skip());
          read.pad = section.flag("pad", base.pad());
          read.instruction = section.flag("instruction", base.instruction());
          read.warnings = section.flag("warnings", base.warnings());
          read.maxRows = count(section, "max_rows", 1).or(base::maxRows);
          read.maxExpansion = count(section, "max_expansion", 1).orElse(base.maxExpansion());
          read.maxErrors = count(section, "max_errors", 0).orElse(base.maxErrors());
          read.maxDeletes =
              section.find("max_deletes").map(ReadSection::deleteLimit).orElse(base.maxDeletes());
        });
  }

  /** Returns the default settings but for {@code max_deletes}. */
  static ReadSettings withDeleteLimit(Setting limit) {
    return ReadSettings.DEFAULT.with(read -> read.maxDeletes = deleteLimit(limit));
  }

  private static Optional<Long> count(Section section, String key, long min) {
    return section.find(key).map(count -> count.number(min, Long.MAX_VALUE));
  }

  private static int crs(Setting setting) {
    return Projection.code(setting.nonEmptyText())
        .orElseThrow(
            () -> setting.invalid("name a system of the EPSG registry, such as EPSG:25833"));
  }

  private static Map<String, List<String>> select(Setting setting) {
    Map<String, List<String>> select = new LinkedHashMap<>();
    setting
        .entries()
        .forEach(
            (field, values) -> {
              if (values.isBlank() || values.items().isEmpty()) {
                throw values.error("No row could be selected; list the values, or remove the key");
              }
              select.put(field, values.texts());
            });
    return Collections.unmodifiableMap(select);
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
