package dev.sluice.benchmarks;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * A column of made-up values. None of them needs quotes in CSV, and Postgres spells each the same.
 *
 * @param rules its other settings in {@code sluice.yaml}
 * @param values yields the empty string for NULL
 */
record FileColumn(
    String name, String type, String rules, Function<RandomGenerator, String> values) {
  private static final long NEW_YEAR_2024 = Instant.parse("2024-01-01T00:00:00Z").getEpochSecond();

  /** Thirty columns such as a payroll has, of which sixteen have rules. */
  static final List<FileColumn> PAYROLL =
      List.of(
          whole("id", "bigint", "required: true", 1L << 40),
          whole("employee", "integer", "required: true, min: 0", 1_000_000),
          whole("office", "integer", "min: 0, max: 499", 500),
          whole("scale", "integer", "min: 0, max: 18", 19),
          whole("step", "integer", "min: 0, max: 11", 12),
          whole("hours", "integer", "min: 0, max: 40", 41),
          whole("cost_centre", "integer", "", 20_000),
          whole("document", "bigint", "", 10_000_000_000L).sometimes(),
          money("gross", "required: true, min: 0, max: 100000"),
          money("tax", "min: 0"),
          money("pension", ""),
          money("allowance", "").sometimes(),
          money("net", "min: 0"),
          new FileColumn(
              "factor",
              "double precision",
              "min: 0, max: 1",
              random -> "0." + random.nextInt(10, 1000) + random.nextInt(1, 10)),
          day("born", "min: 1940-01-01"),
          day("hired", ""),
          day("left_on", "").sometimes(),
          day("booked", "required: true"),
          moment("changed_at"),
          oneOf("active", "boolean", "true", "false"),
          listed("kind", "SAL", "TRV", "EDU", "BON", "PEN"),
          listed("contract", "permanent", "temporary", "trainee"),
          listed("currency", "EUR", "USD", "GBP"),
          oneOf(
              "town",
              "text",
              "Utrecht",
              "Groningen",
              "Zwolle",
              "Súdwest-Fryslân",
              "Venlo",
              "Delft"),
          new FileColumn(
              "postcode",
              "text",
              "pattern: '[0-9]{4}[A-Z]{2}'",
              random -> random.nextInt(1000, 10_000) + word(random, 2).toUpperCase(Locale.ROOT)),
          new FileColumn("surname", "text", "", random -> word(random, random.nextInt(4, 12))),
          new FileColumn("initials", "text", "", random -> word(random, 2)),
          new FileColumn("email", "text", "", random -> word(random, 7) + "@example.org"),
          new FileColumn(
              "account",
              "text",
              "",
              random -> "NL00TEST" + random.nextLong(1_000_000_000L, 10_000_000_000L)),
          new FileColumn("remark", "text", "", random -> word(random, 6) + " " + word(random, 9))
              .sometimes());

  /** The fields of a web server's log in the common format, in their order. */
  static final List<FileColumn> REQUESTS =
      List.of(
          new FileColumn(
              "host",
              "text",
              "",
              random ->
                  "10.%d.%d.%d"
                      .formatted(random.nextInt(4), random.nextInt(256), random.nextInt(256))),
          moment("time"),
          new FileColumn(
              "request",
              "text",
              "",
              random -> "GET /" + word(random, 2) + "/" + word(random, 12) + ".html HTTP/1.1"),
          oneOf("status", "integer", "200", "200", "200", "304", "404"),
          whole("bytes", "bigint", "", 1_000_000));

  String yaml() {
    return "%s: {type: '%s', %s}".formatted(name, type, rules);
  }

  /** Returns SQL that spells its value as the CSV file does. */
  String asText() {
    return type.equals("timestamptz") ? Row.utcText(name) : "coalesce(" + name + "::text, '')";
  }

  String json(String value) {
    boolean quoted = type.matches("text|date|timestamptz");
    return '"' + name + "\":" + (value.isEmpty() ? "null" : quoted ? '"' + value + '"' : value);
  }

  private FileColumn sometimes() {
    return new FileColumn(
        name, type, rules, random -> random.nextInt(4) == 0 ? values.apply(random) : "");
  }

  private static FileColumn whole(String name, String type, String rules, long bound) {
    return new FileColumn(name, type, rules, random -> Long.toString(random.nextLong(bound)));
  }

  private static FileColumn money(String name, String rules) {
    return new FileColumn(
        name,
        "numeric(12,2)",
        rules,
        random -> BigDecimal.valueOf(random.nextInt(1_000_000), 2).toString());
  }

  private static FileColumn day(String name, String rules) {
    return new FileColumn(
        name,
        "date",
        rules,
        random -> LocalDate.ofEpochDay(random.nextInt(-7000, 20_000)).toString());
  }

  private static FileColumn moment(String name) {
    return new FileColumn(
        name,
        "timestamptz",
        "",
        random -> Instant.ofEpochSecond(NEW_YEAR_2024 + random.nextInt(30_000_000)).toString());
  }

  private static FileColumn oneOf(String name, String type, String... choices) {
    return new FileColumn(name, type, "", random -> choices[random.nextInt(choices.length)]);
  }

  private static FileColumn listed(String name, String... choices) {
    return new FileColumn(
        name, "text", "values: " + List.of(choices), oneOf(name, "text", choices).values);
  }

  private static String word(RandomGenerator random, int length) {
    char[] letters = new char[length];
    for (int i = 0; i < length; i++) {
      letters[i] = (char) random.nextInt('a', 'z' + 1);
    }
    return new String(letters);
  }
}
