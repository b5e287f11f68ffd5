package dev.sluice.catalog;

import static java.util.stream.Collectors.joining;

import dev.sluice.schemas.project.ColumnType;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes cells that need no rounding, with many at the edges of their type and some beyond. */
final class RandomCells {
  private final Random random;

  RandomCells(long seed) {
    random = new Random(seed);
  }

  String of(ColumnType type) {
    return switch (type.kind()) {
      case TEXT ->
          some(
              8,
              () ->
                  any(
                      "a", "\\", "\\N", "\\.", "\t", "\n", "\r", "\b", "\f", "\013", "\001", "\177",
                      " ", "ø", "😀"));
      case BOOLEAN ->
          any(
              "t", "F", "TRUE", "false", "Yes", "no", "y", "N", "on", "OFF", "1", "0", "2",
              "maybe");
      case INTEGER -> sign() + any(digits(11), "214748364" + digits(1));
      case BIGINT -> sign() + any(digits(20), "922337203685477580" + digits(1));
      case NUMERIC ->
          type.precision() == 0
              ? decimal(40)
              : sign() + digits(type.precision()) + "." + digits(type.scale()) + any("", "00");
      case REAL ->
          any(
              decimal(50),
              "" + Float.intBitsToFloat(random.nextInt()),
              "" + Math.scalb(1f, between(-149, 127)),
              digits(10));
      case DOUBLE_PRECISION ->
          any(
              decimal(330),
              "" + Double.longBitsToDouble(random.nextLong()),
              "" + Math.scalb(1d, between(-1074, 1023)),
              digits(19),
              digits(2) + "e" + between(15, 25),
              digits(2) + "e-" + between(320, 325));
      case DATE ->
          any(
              date(),
              date(),
              date().replace("-", ""),
              date() + " BC",
              any("infinity", "-infinity"));
      case TIME ->
          any(
              time(),
              time(),
              "24:00:00",
              "%d:%02d %s".formatted(between(1, 13), between(0, 59), any("am", "PM")));
      case TIMESTAMP -> date() + any(" ", "T") + time();
      case TIMESTAMPTZ -> any(date() + any(" ", "T") + time() + offset(), nearClockChange());
      case UUID -> uuid();
      case VERBATIM -> throw new IllegalArgumentException("Only Postgres spells the type " + type);
      case JSONB -> json(3);
      case BYTEA ->
          any(
              "\\x" + some(6, () -> any("00", "fF", "5c", "a")),
              "b" + some(5, () -> any("a", "\\\\", "\\001", "\\377", "ø", "\\9")));
      case GEOMETRY ->
          "POINT(%s %s)".formatted(random.nextDouble(-180, 180), random.nextDouble(-90, 90));
    };
  }

  private String decimal(int maxExponent) {
    if (random.nextInt(50) == 0) {
      return any("NaN", "Infinity", "-inf", "-0", "-0.0", "0e5");
    }
    return sign()
        + any(
            digits(9),
            digits(9) + "." + digits(9),
            "0.000" + digits(6),
            "." + digits(4),
            digits(3) + ".")
        + any("", any("e", "E") + sign() + between(0, maxExponent));
  }

  private String date() {
    int year =
        Integer.parseInt(
            any("" + between(1, 9999), "" + between(1975, 2200), any("1", "9999", "1900", "2000")));
    return "%04d-%02d-%02d".formatted(year, between(1, 12), between(1, 31));
  }

  private String time() {
    return "%02d:%02d".formatted(between(0, 23), between(0, 59))
        + any("", ":%02d".formatted(between(0, 59)) + any("", "." + digits(6)));
  }

  private String offset() {
    return any(
        "Z",
        " UTC",
        any("+", "-", " -") + "%02d".formatted(between(0, 16)) + any("", "30", ":45", ":00:28"));
  }

  private String nearClockChange() {
    int year = between(1980, 2150);
    return "%d-%s %02d:%s"
        .formatted(
            year,
            any(
                "03-" + between(25, 31),
                "10-" + between(25, 31),
                "03-" + between(10, 14),
                "11-0" + between(1, 7)),
            between(1, 3),
            any("00", "30", "59:59.999999"));
  }

  private String uuid() {
    String uuid = new UUID(random.nextLong(), random.nextLong()).toString();
    return any(
        uuid,
        uuid.toUpperCase(Locale.ROOT),
        "{" + uuid + "}",
        uuid.replace("-", ""),
        uuid.substring(1),
        uuid + "-");
  }

  private String json(int depth) {
    int size = random.nextInt(4);
    return switch (random.nextInt(depth == 0 ? 3 : 6)) {
      case 0 -> any("true", "false", "null", "-0", "-0.0", "0e3");
      case 1 ->
          any("", "-")
              + between(0, 999)
              + any("", "." + digits(25))
              + any("", "e" + sign() + between(0, 30));
      case 2 -> '"' + jsonText() + '"';
      case 3 ->
          Stream.generate(() -> json(depth - 1)).limit(size).collect(joining(" ,", "[", "\n]"));
      default ->
          IntStream.range(0, size)
              .mapToObj(i -> '"' + jsonText() + i + "\":" + json(depth - 1))
              .collect(joining(",", "{", "}"));
    };
  }

  private String jsonText() {
    return random.nextInt(40) == 0
        ? any("\\u0000", "\\ud800", "\\x", "\t")
        : some(
            3,
            () ->
                any(
                    "a",
                    "B",
                    "ø",
                    "😀",
                    "\\uffee",
                    "\\ud83d\\ude00",
                    "\\\"",
                    "\\\\",
                    "\\/",
                    "\\n",
                    "\\b",
                    "\\u001F",
                    "\\u000b",
                    "\\u007f",
                    "\\u2028"));
  }

  private String sign() {
    return any("", "", "-", "+");
  }

  private String digits(int max) {
    return between(0, 9) + some(max - 1, () -> any("0", "" + between(0, 9), "" + between(0, 9)));
  }

  private String some(int max, Supplier<String> piece) {
    return Stream.generate(piece).limit(between(0, max)).collect(joining());
  }

  private int between(int min, int max) {
    return random.nextInt(min, max + 1);
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
