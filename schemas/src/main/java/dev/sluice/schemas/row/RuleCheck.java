package dev.sluice.schemas.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.re2j.Pattern;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.row.type.BadValueException;
import dev.sluice.schemas.row.type.Converter;
import dev.sluice.schemas.row.type.Excerpt;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds a column's values against its {@code min}, {@code max}, {@code values} and {@code pattern}.
 */
final class RuleCheck {
  private static final int SHOWN_VALUES = 10;

  private final Column.Rules rules;
  private final Converter order;
  private final byte @Nullable [] min;
  private final byte @Nullable [] max;
  private final byte[][] sortedValues;
  private final @Nullable Pattern pattern;

  /** Bounds and values may be spelled in the column's format, or as if it had none. */
  RuleCheck(Column column, Converter formatted, Converter unformatted) {
    rules = column.rules();
    order = formatted;
    if (rules.separator().isPresent()
        && (column.type().kind() != Kind.TEXT || rules.values().isEmpty())) {
      throw Settings.bad(
          column, "separator", rules.separator().get(), "only a text column with 'values' has one");
    }
    min = rules.min().map(text -> bound(column, "min", text, unformatted)).orElse(null);
    max = rules.max().map(text -> bound(column, "max", text, unformatted)).orElse(null);
    if (min != null && max != null && order.compare(min, 0, min.length, max) > 0) {
      throw Settings.bad(column, "min", rules.min().orElseThrow(), "it is above 'max'");
    }
    sortedValues =
        rules.values().stream()
            .map(text -> canonical(column, "values", text, unformatted))
            .sorted((a, b) -> formatted.compare(a, 0, a.length, b))
            .toArray(byte[][]::new);
    pattern =
        rules
            .pattern()
            .map(regex -> Settings.read(column, "pattern", regex, () -> Pattern.compile(regex)))
            .orElse(null);
  }

  /** Returns the rule that a value breaks, given as its cleaned cell and as the end of a row. */
  Optional<String> broken(Cell cell, ByteWriter row, int from) {
    if (min != null && order.compare(row.array(), from, row.size(), min) < 0) {
      return Optional.of("is below the column's 'min', " + rules.min().orElseThrow());
    }
    if (max != null && order.compare(row.array(), from, row.size(), max) > 0) {
      return Optional.of("is above the column's 'max', " + rules.max().orElseThrow());
    }
    if (sortedValues.length > 0
        && !isListed(row.array(), from, row.size())
        && !partsAreListed(cell)) {
      return Optional.of(
          "is none of the column's 'values': "
              + rules.values().stream().limit(SHOWN_VALUES).map(Excerpt::of).collect(joining(", "))
              + (sortedValues.length > SHOWN_VALUES ? ", ..." : ""));
    }
    if (pattern != null && !pattern.matches(cell.text())) {
      return Optional.of("does not match the column's 'pattern', " + pattern.pattern());
    }
    return Optional.empty();
  }

  private boolean partsAreListed(Cell cell) {
    return rules.separator().isPresent()
        && Arrays.stream(
                cell.text().split(java.util.regex.Pattern.quote(rules.separator().get()), -1))
            .map(part -> convert(order, part.strip()))
            .allMatch(part -> isListed(part, 0, part.length));
  }

  private boolean isListed(byte[] value, int from, int to) {
    int low = 0;
    int high = sortedValues.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int side = order.compare(value, from, to, sortedValues[middle]);
      if (side == 0) {
        return true;
      }
      if (side < 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return false;
  }

  private byte[] bound(Column column, String setting, String text, Converter unformatted) {
    Kind kind = column.type().kind();
    if (!Kinds.isNumber(kind) && !Kinds.isTemporal(kind)) {
      throw Settings.bad(column, setting, text, "only numbers, dates and times have bounds");
    }
    return canonical(column, setting, text, unformatted);
  }

  private byte[] canonical(Column column, String setting, String text, Converter unformatted) {
    if (text.isEmpty() && column.type().kind() != Kind.TEXT) {
      throw Settings.bad(column, setting, text, "it is empty");
    }
    try {
      return convert(order, text);
    } catch (BadValueException e) {
      return Settings.read(column, setting, text, () -> convert(unformatted, text));
    }
  }

  private static byte[] convert(Converter converter, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    ByteWriter value = new ByteWriter();
    converter.convert(bytes, 0, bytes.length, value);
    return value.toArray();
  }
}
