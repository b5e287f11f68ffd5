package dev.sluice.ingest.cdc.topics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.type.BadValueException;
import dev.sluice.schemas.row.type.Conversion;
import dev.sluice.schemas.row.type.Converter;
import dev.sluice.schemas.row.type.CopyText;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spells arrays and intervals as Postgres prints them, which nothing further on checks. */
final class PostgresText {
  private static final Pattern NEEDS_QUOTES = Pattern.compile("(?is)|null|.*[{},\"\\\\\\s].*");
  private static final Pattern ISO_INTERVAL =
      Pattern.compile("P(-?\\d+)Y(-?\\d+)M(-?\\d+)DT(-?\\d+)H(-?\\d+)M(-?[\\d.]+)S");

  private PostgresText() {}

  /** Takes elements in any spelling of their type. An interval has been spelled here. */
  static String array(List<@Nullable String> elements, ColumnType type) {
    Converter converter =
        new Conversion(
                type,
                Optional.empty(),
                ZoneOffset.UTC,
                true,
                false,
                false,
                RawRowWriter.MAX_ROW_BYTES)
            .converter();
    return elements.stream()
        .map(element -> element == null ? "NULL" : quote(canonical(element, type, converter)))
        .collect(joining(",", "{", "}"));
  }

  /** Takes Debezium's ISO 8601 form, which has every part, each with its own sign. */
  static String interval(String iso) {
    Matcher parts = ISO_INTERVAL.matcher(iso);
    if (!parts.matches()) {
      throw new BadValueException("it is no interval of the form P1Y2M3DT4H5M6.78S");
    }
    BigDecimal seconds =
        new BigDecimal(parts.group(4))
            .multiply(BigDecimal.valueOf(3600))
            .add(new BigDecimal(parts.group(5)).multiply(BigDecimal.valueOf(60)))
            .add(new BigDecimal(parts.group(6)));
    return interval(
        Math.toIntExact(12L * Integer.parseInt(parts.group(1)) + Integer.parseInt(parts.group(2))),
        Integer.parseInt(parts.group(3)),
        seconds.movePointRight(6).longValueExact());
  }

  static String interval(long micros) {
    return interval(0, 0, micros);
  }

  /** A part that follows a negative one has its plus sign spelled out. */
  private static String interval(int months, int days, long micros) {
    List<String> parts = new ArrayList<>();
    String plus = "";
    for (Map.Entry<String, Integer> part :
        List.of(
            Map.entry("year", months / 12),
            Map.entry("mon", months % 12),
            Map.entry("day", days))) {
      int count = part.getValue();
      if (count != 0) {
        parts.add((count > 0 ? plus : "") + count + " " + part.getKey() + (count == 1 ? "" : "s"));
        plus = count < 0 ? "+" : "";
      }
    }
    if (micros != 0 || parts.isEmpty()) {
      Duration time = Duration.of(Math.absExact(micros), ChronoUnit.MICROS);
      parts.add(
          String.format(
                  Locale.ROOT,
                  "%s%02d:%02d:%02d.%06d",
                  micros < 0 ? "-" : plus,
                  time.toHours(),
                  time.toMinutesPart(),
                  time.toSecondsPart(),
                  time.toNanosPart() / 1000)
              .replaceFirst("\\.0{6}$|(\\.\\d*?[1-9])0*$", "$1"));
    }
    return String.join(" ", parts);
  }

  private static String canonical(String text, ColumnType type, Converter converter) {
    if (text.isEmpty() && type.kind() != ColumnType.Kind.TEXT) {
      throw new BadValueException("an element is empty");
    }
    byte[] bytes = text.getBytes(UTF_8);
    ByteWriter out = new ByteWriter();
    converter.convert(bytes, 0, bytes.length, out);
    return new String(CopyText.unescape(out.array(), 0, out.size()), UTF_8);
  }

  private static String quote(String element) {
    return NEEDS_QUOTES.matcher(element).matches()
        ? '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
        : element;
  }
}
