package dev.sluice.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Values on their whole way into Postgres, and those that Postgres would refuse. */
class ValuesTest extends ServedProjectTest {
  @Test
  void everyTypeArrivesAndComparesEqualInAnotherSpelling() {
    TestDataset table =
        dataset(
            "Europe/Oslo",
            """
            mode: replace, mutation_key: id, columns: {id: integer, t: text, b: boolean, big: bigint,
                n: numeric, p: "numeric(6,2)", r: real, d: double precision, day: date, clock: time,
                ts: timestamp, tz: timestamptz, u: uuid, j: jsonb, bin: bytea, g: geometry}""");
    String header = "id;t;b;big;n;p;r;d;day;clock;ts;tz;u;j;bin;g\n";
    String rest =
        """
        2;;;;;;;;;;;;;;;
        3;\\N;f;0;NaN;NaN;-Infinity;NaN;infinity;24:00;-infinity;infinity;;null;\\x;
        """;
    String first =
        "1;a\\b\tø😀;yes;-9223372036854775808;1.50;2.5;0.1;1e300;2024-02-29;10:30:00.25;2024-01-05 10:30;2024-07-01 12:00;A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11;{\"b\":1,\"a\":[true]};\\x00FF;POINT(1 2)\n";
    String respelled =
        "01; a\\b\tø😀 ;TRUE;-9223372036854775808;1.50;2.50;1e-1;1.0E+300;29 Feb 2024;10:30:00.250;2024-01-05T10:30:00;2024-07-01T10:00:00Z;a0eebc999c0b4ef8bb6d6bb9bd380a11;{\"a\": [true], \"b\": 1};\\x00ff;{\"type\":\"Point\",\"coordinates\":[1,2]}\n";
    table.load("2022", header + first + rest);
    table.load("2023", header + first + rest);
    table.load("2024", header + rest + respelled);

    assertThat(table.rows("id, t, b, big, n, p, r, d, day, clock, ts, tz, u, j, bin"))
        .containsExactly(
            "1,a\\b\tø😀,t,-9223372036854775808,1.50,2.50,0.1,1e+300,2024-02-29,10:30:00.25,2024-01-05 10:30:00,2024-07-01 12:00:00+02,a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11,\"{\"\"a\"\": [true], \"\"b\"\": 1}\",\\x00ff",
            "2,,,,,,,,,,,,,,",
            "3,\\N,f,0,NaN,NaN,-Infinity,NaN,infinity,24:00:00,-infinity,infinity,,null,\\x");
    assertThat(table.rows("id, t IS NULL, g"))
        .containsExactly("1,f,\\x0101000000000000000000f03f0000000000000040", "2,f,", "3,f,");
    assertThat(table.counts()).containsExactly("3,3,0,0,0,0", "3,0,0,0,3,0", "3,0,0,0,3,0");
  }

  @Test
  void aValueOfManyMegabytesLoadsAndChanges() {
    TestDataset table = dataset("mode: replace, " + CITIES);
    String value = noise(3 << 20);
    table.load("2023", cities(1, value));
    table.load("2024", cities(1, value + "!"));

    assertThat(table.history("id", "length(city)"))
        .containsExactly("1,6291456,2023-01-01,2024-01-01", "1,6291457,2024-01-01,");
    assertThat(table.rows("city").equals(List.of(value + "!"))).isTrue();
  }

  @Test
  void aNulRejectsItsRowAndTheRejectIsKept() {
    TestDataset facts =
        dataset("mode: append, columns: {t: text, j: jsonb}, read: {max_errors: 2}");
    facts
        .deliver(
            "a.jsonl",
            "{\"t\":\"a\\u0000\",\"j\":1}\n{\"t\":\"b\",\"j\":[\"\\u0000\"]}\n{\"t\":\"c\",\"j\":1}\n")
        .expect(0);
    facts.deliver("b.csv", "t,j\nd,1\ne\0,1\n").expect(0);

    assertThat(facts.rows("t")).containsExactly("c", "d");
    assertThat(facts.rejects("line, column_name")).containsExactly("1,t", "2,j", "3,t");
  }

  @Test
  void aKeyTooLongForAnIndexRejectsItsRow() {
    TestDataset table =
        dataset("mode: replace, mutation_key: k, columns: {k: text}, read: {max_errors: 1}");
    table.load("2024", "k\n" + noise(1250) + "\n" + noise(1400) + "\n");

    assertThat(table.rows("length(k)")).containsExactly("2500");
    assertThat(table.rejects("line")).containsExactly("3");
  }

  @Test
  void theLongestNamesStayApart() {
    String stem = "n".repeat(53);
    String settings = ": {mode: replace, " + CITIES + "}\n";
    define("datasets:\n  " + stem + "a" + settings + "  " + stem + "b" + settings);
    for (String last : List.of("a", "b")) {
      TestDataset table = new TestDataset(project, stem + last);
      table.load("2023", cities(1, last));
      table.load("2024", cities(1, "new"));

      assertThat(table.history("id", "city"))
          .containsExactly("1," + last + ",2023-01-01,2024-01-01", "1,new,2024-01-01,");
    }

    define("datasets:\n  " + stem + "ab" + settings);
    assertThat(project.sluice("run").expect(2).err()).contains("54");
  }

  @Test
  void namesThatAreSqlStayNames() {
    TestDataset table =
        dataset(
            "mode: replace, mutation_key: order, columns: {order: integer, 'a\"; --?%s': text}");
    table.deliver("it's; \\N.csv", "order,\"a\"\"; --?%s\"\n1,');--\n").expect(0);
    table.deliver("it's; \\N.csv", "order,\"a\"\"; --?%s\"\n1,$$\n").expect(0);

    assertThat(table.history("\"order\"", "\"a\"\"; --?%s\", _delivery"))
        .satisfiesExactly(
            version -> assertThat(version).startsWith("1,');--,it's; \\N.csv,"),
            version -> assertThat(version).startsWith("1,$$,it's; \\N.csv,"));
  }

  @Test
  void aRowTooWideForAPageIsRefusedBeforeAnyTableIsMade() {
    TestDataset table =
        dataset(
            IntStream.range(0, 600)
                .mapToObj(i -> "c" + i + ": uuid")
                .collect(joining(", ", "mode: append, columns: {", "}")));

    assertThat(project.sluice("run").expect(2).err()).contains(table.name());
    assertThat(project.value("SELECT to_regclass('" + table.name() + "') IS NULL")).isEqualTo("t");
  }

  @Test
  void usersViewsAndIndexesOutliveLoads() {
    TestDataset table = dataset("mode: replace, columns: {id: integer, city: text}");
    table.load("2023", cities(1, "Oslo"));
    project
        .sluice(
            "sql",
            "CREATE VIEW mine AS SELECT city FROM %s; CREATE INDEX mine_by_city ON %1$s (city)"
                .formatted(table.name()))
        .expect(0);
    table.load("2024", cities(1, "Alta"));

    assertThat(project.value("SELECT city, to_regclass('mine_by_city') FROM mine"))
        .isEqualTo("Alta,mine_by_city");
  }

  /** Returns hex digits that Postgres cannot compress. */
  private static String noise(int bytes) {
    byte[] random = new byte[bytes];
    new Random(bytes).nextBytes(random);
    return HexFormat.of().formatHex(random);
  }
}
