package dev.sluice.schemas.row;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.schemas.project.ReadSettings;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpellingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      boolean | YES | t
      boolean | Off | f
      integer | +007 | 7
      integer | 3.0 | 3
      integer | 2000.000 | 2000
      integer | 1e3 | 1000
      integer | 12- | -12
      integer | −12 | -12
      integer | 1 234 | 1234
      integer | 1.234.567 | 1234567
      integer | 12,34,567 | 1234567
      integer | -2147483648 | -2147483648
      numeric | 1,234,567.5 | 1234567.5
      numeric | 1.234,56 | 1234.56
      numeric | 1'234.50 | 1234.50
      numeric | 12,5 | 12.5
      numeric | 0,500 | 0.500
      numeric | 1234,567 | 1234.567
      numeric | 1 234,567 | 1234.567
      numeric | -0.00 | 0.00
      numeric | -inf | -Infinity
      numeric(5,2) | 1.500 | 1.50
      numeric(5,2) | nan | NaN
      real | 16777217 | 1.6777216e+07
      double precision | 1e23 | 9.999999999999999e+22
      double precision | 0,10 | 0.1
      date | 20240105 | 2024-01-05
      date | 2024/1/5 | 2024-01-05
      date | 5 Jan 2024 | 2024-01-05
      date | Jan 5, 2024 | 2024-01-05
      date | Friday, January 5th, 2024 | 2024-01-05
      date | 5. Sept. 2024 | 2024-09-05
      date | 05-JAN-2024 | 2024-01-05
      date | 01.02.2024 | 2024-02-01
      date | 31/12/2024 | 2024-12-31
      date | 12-31-2024 | 2024-12-31
      date | 3/3/2024 | 2024-03-03
      date | 2024-01-05T00:00:00Z | 2024-01-05
      date | Infinity | infinity
      time | 9:05 | 09:05:00
      time | 12:30 am | 00:30:00
      time | 3 PM | 15:00:00
      time | 10:30:00.123456000 | 10:30:00.123456
      timestamp | 2024-01-05 | 2024-01-05 00:00:00
      timestamp | 2024-01-05 24:00 | 2024-01-06 00:00:00
      timestamp | 2024-01-05T10:00:00Z | 2024-01-05 11:00:00
      timestamp | 12/31/2024, 1:02:03 PM | 2024-12-31 13:02:03
      timestamptz | 01/Jul/1995:00:00:01 -0400 | 1995-07-01 04:00:01+00
      timestamptz | Fri, 05 Jan 2024 10:30:00 GMT | 2024-01-05 10:30:00+00
      timestamptz | 20240105T103000Z | 2024-01-05 10:30:00+00
      timestamptz | 2024-03-31 02:30 | 2024-03-31 01:30:00+00
      timestamptz | 2024-10-27 02:30 | 2024-10-27 01:30:00+00
      timestamptz | 9999-12-31 23:59:59-05 | 10000-01-01 04:59:59+00
      timestamptz | 0001-01-01 00:00+01 | 0001-12-31 23:00:00+00 BC
      uuid | {A0EEBC999C0B4EF8BB6D6BB9BD380A11} | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
      jsonb | {"bb":1e2,"c":[],"c":[]} | {"c": [], "bb": 100}
      """)
  void loadsWhatHasOneMeaning(String type, String cell, String canonical) {
    assertThat(new OneColumn(type).read(cell)).isEqualTo(canonical);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      boolean | ja | 'rename'
      integer | 1.5 | has decimals
      integer | 20.000 | 'read.decimal'
      bigint | -1.500 | 'read.decimal'
      date | 45316 | spreadsheet
      integer | 2147483648 | bigint
      integer | NaN | not a number
      integer | -1- | not a number
      integer | 1 2 | not a number
      integer | - | 'read.nulls'
      bigint | -9223372036854775809 | out of range
      numeric | 1,500 | 'read.decimal'
      numeric | 1,2,3 | not a number
      numeric | . | not a number
      numeric | 1e999999999999 | exponent
      numeric | 1e131072 | 131072 digits
      numeric | 1e-16384 | 16383 decimals
      numeric(5,2) | 1.005 | more than 2 decimals
      numeric(5,2) | 1000 | more than 3 digits
      numeric(5,2) | Infinity | infinite
      real | 1e39 | out of range
      real | 1e-46 | out of range
      double precision | 1e309 | out of range
      double precision | 1d | not a number
      date | 01/02/2024 | 'format' to DD/MM/YYYY or MM/DD/YYYY
      date | 01/02/24 | 'format'
      date | 12.31.2024 | no such day
      date | 2023-02-29 | no such day
      date | 0000-01-01 | no year 0
      date | Mon, 5 Jan 2024 | another day of the week
      date | 2024-01-05 10:00 | time of day
      date | 10:00 | no date
      time | 24:01 | no such time
      time | 13:00 PM | 1 to 12
      time | 10:00+02 | offset
      time | 2024-01-05 10:00 | has a date
      timestamp | 2024-01-05 10:00:00.1234567 | six decimals
      timestamptz | 2024-01-05 10:00 EST | 'format'
      timestamptz | 2024-01-05 10:00+16 | offset
      timestamptz | 99999-12-31 23:00-05 | outside the years
      timestamptz | 4713-01-01 00:00+05 BC | outside the years
      uuid | a0eebc99 | 32 hexadecimal
      bytea | \\x123 | pairs
      bytea | a\\b | backslash
      jsonb | {"a":1,"a":2} | 'a' twice
      jsonb | "\\u0000" | NUL
      jsonb | ["\\ud800"] | surrogate
      jsonb | {"a": | not valid JSON
      jsonb | 1 2 | not one JSON value
      """)
  void rejectsWhatWouldBeGuessedCutOrRefused(String type, String cell, String reason) {
    assertThat(new OneColumn(type).read(cell))
        .startsWith("TYPE: Cannot read '" + cell + "' as " + type + ": ")
        .contains(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      date | DDMMYYYY | 30032015 | 2015-03-30
      date | MM/DD/YYYY | 1/2/2024 | 2024-01-02
      date | dd.mm.yy | 01-02-70 | 1970-02-01
      date | FMDay, FMDDth FMMonth YYYY | Friday, 5th January 2024 | 2024-01-05
      date | YYYY-DDD | 2024-366 | 2024-12-31
      date | YYYYMM | 202402 | 2024-02-01
      date | YYYY"年"MM"月"DD"日" | 2024年1月5日 | 2024-01-05
      time | HH:MI AM | 12:05 pm | 12:05:00
      time | HH24MISSMS | 102030040 | 10:20:30.04
      time | SSSS | 3661 | 01:01:01
      timestamptz | YYYY-MM-DD"T"HH24:MI:SS.US"Z" | 2024-01-05T10:00:00.5Z | 2024-01-05 10:00:00.5+00
      timestamptz | YYYY-MM-DDTHH24:MI:SSOF | 2024-01-05T10:00:00+05:30 | 2024-01-05 04:30:00+00
      timestamptz | DD/Mon/YYYY:HH24:MI:SS TZHTZM | 01/Jul/1995:00:00:01 -0400 | 1995-07-01 04:00:01+00
      """)
  void readsByFormat(String type, String format, String cell, String canonical) {
    assertThat(new OneColumn(type).format(format).read(cell)).isEqualTo(canonical);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      DDMMYYYY | 31022015 | no such day
      DDMMYYYY | 1122015 | does not match
      YYYYMMDD | 2015112 | does not match
      DD.MM.YYYY | 01.02.2015 x | does not match
      YYYY-DDD | 2023-366 | no such day
      YYYY-DDD | 2023-0 | no such day
      """)
  void wantsTheWholeFormatAndARealDate(String format, String cell, String reason) {
    assertThat(new OneColumn("date").format(format).read(cell)).startsWith("TYPE").contains(reason);
  }

  @Test
  void rejectsTextThatPostgresCannotStore() {
    assertThat(new OneColumn("text").read("a\0b")).contains("'a\\x00b'", "NUL");
    assertThat(new OneColumn("text").read("a\ud800b")).contains("surrogate");
    assertThat(new OneColumn("text").read("a?\ud83d\ude00")).isEqualTo("a?\ud83d\ude00");
  }

  @Test
  void refusesJsonThatIsTooDeepOrExpandsWithoutBound() {
    OneColumn jsonb = new OneColumn("jsonb");
    String deepest = "[".repeat(200) + "]".repeat(200);

    assertThat(jsonb.read(deepest)).isEqualTo(deepest);
    assertThat(jsonb.read("[".repeat(100_000)))
        .contains("more than 200 levels")
        .hasSizeLessThan(200);
    assertThat(jsonb.read("[" + "1e131000,".repeat(100_000) + "1]")).contains("larger than a row");
  }

  @Test
  void readsTextAsJsonOnlyWhereTheFileHasNoJsonOfItsOwn() {
    assertThat(new OneColumn("jsonb").read("[1]")).isEqualTo("[1]");
    assertThat(new OneColumn("jsonb").source(ReadSettings.Format.JSONL).read("[1]"))
        .isEqualTo("\"[1]\"");
    assertThat(new OneColumn("jsonb").source(ReadSettings.Format.JSONL).readJson("[1]"))
        .isEqualTo("[1]");
    assertThat(new OneColumn("text").readJson("{\"a\":1.50}")).isEqualTo("{\"a\":1.50}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "boolean",
        "bigint",
        "numeric",
        "real",
        "date",
        "time",
        "timestamptz",
        "uuid",
        "jsonb",
        "bytea",
        "geometry"
      })
  void neverThrowsAndReadsItsOwnOutputBack(String type) {
    String[] pieces = {
      "0",
      "1",
      "12",
      "2024",
      "2024-01-05",
      "10:30",
      "-",
      "+",
      ".",
      ",",
      ":",
      "/",
      " ",
      "e",
      "T",
      "Z",
      "Jan",
      " BC",
      "pm",
      "{",
      "}",
      "[",
      "]",
      "\"",
      "\\",
      "é",
      "\n",
      "POINT",
      "(",
      ")",
      "EMPTY",
      "y"
    };
    Random random = new Random(7);
    OneColumn column = new OneColumn(type);
    for (int i = 0; i < 2000; i++) {
      String cell =
          random
              .ints(1 + random.nextInt(5), 0, pieces.length)
              .mapToObj(n -> pieces[n])
              .collect(joining());
      String result = column.read(cell);
      if (!result.startsWith("TYPE: ") && !result.equals("\\N")) {
        assertThat(column.read(result.replace("\\\\", "\\"))).as(cell).isEqualTo(result);
      }
    }
  }
}
