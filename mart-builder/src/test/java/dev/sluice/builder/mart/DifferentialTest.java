package dev.sluice.builder.mart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.schemas.project.Mode;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Marts of all kinds equal their queries after every commit, and are maintained as they claim. */
class DifferentialTest extends MartFixture {
  private static final Pattern CASE = Pattern.compile("-- (\\w+) (\\w+)\n(.*?);\n", Pattern.DOTALL);

  private static final String LAST_WHOLE_RUNS =
      "SELECT mart, tried_at FROM META.marts WHERE way <> 'replace'";

  /**
   * For each column, the few values that it takes, so that groups and joins often meet and part.
   */
  private static final Map<String, List<Values>> TABLES =
      new TreeMap<>(
          Map.of(
              "sales",
              List.of(
                  Values.key("id:integer", 40),
                  Values.of("customer:integer", "0 1 2 3 4 5 6 7 8"),
                  Values.of("tag:text", "a b c"),
                  Values.of("quantity:integer", "0 1 2 3 4 5"),
                  Values.of("amount:numeric(10,2)", "-3 0 1.5 2.25 10 99.99"),
                  Values.of(
                      "price:numeric", "1 1.0 2.500 0.00001 -4 7 12.5 3 NaN Infinity -Infinity"),
                  Values.of("weight:double precision", "0.5 1 2.25 -8"),
                  Values.of("day:date", "2024-01-31 2024-02-01 2024-03-31"),
                  Values.of(
                      "at:timestamptz",
                      "2024-03-30T22:30Z 2024-03-30T23:30Z 2024-03-31T22:30Z 2024-05-01T12:00Z")),
              "customers",
              List.of(
                  Values.key("id:integer", 8),
                  Values.of("name:text", "a b c d"),
                  Values.of("region:text", "0 1 2 3"),
                  Values.of("parent:integer", "0 1 2 3")),
              "regions",
              List.of(
                  Values.key("code:text", 4),
                  Values.of("label:text", "north south"),
                  Values.of("shape:bytea", "ab cd")),
              "clicks",
              List.of(
                  Values.of("customer:integer", "0 1 2 3"),
                  Values.of("page:text", "a b"),
                  Values.of("seconds:integer", "1 2 3"))));

  private final Map<String, String> ways = new TreeMap<>();

  private record Values(String column, boolean key, List<String> literals) {
    static Values key(String column, int count) {
      return new Values(
          column, true, IntStream.range(0, count).mapToObj(i -> "'" + i + "'").toList());
    }

    static Values of(String column, String values) {
      return new Values(
          column,
          false,
          Stream.concat(
                  Stream.of("NULL"), Stream.of(values.split(" ")).map(value -> "'" + value + "'"))
              .toList());
    }

    String name() {
      return column.substring(0, column.indexOf(':'));
    }

    String any(Random random) {
      return pick(literals, random) + "::" + column.substring(column.indexOf(':') + 1);
    }
  }

  @BeforeEach
  void define() throws IOException {
    zone = ZoneId.of("Europe/Oslo");
    sql("SET TimeZone = 'Europe/Oslo'");
    TABLES.forEach(
        (table, columns) -> {
          List<String> key = columns.stream().filter(Values::key).map(Values::name).toList();
          dataset(
              table,
              key.isEmpty() ? Mode.APPEND : Mode.MUTATION,
              key,
              columns.stream().map(Values::column).toArray(String[]::new));
        });
    try (InputStream queries =
        requireNonNull(DifferentialTest.class.getResourceAsStream("queries.sql"))) {
      for (Matcher found = CASE.matcher(new String(queries.readAllBytes(), UTF_8));
          found.find(); ) {
        ways.put(found.group(2), found.group(1));
        marts.put(found.group(2), found.group(3));
      }
    }
    declare();
  }

  @Test
  void everyQueryTakesItsWayAndEqualsItsMart() {
    List<String> unexpected =
        session
            .query(
                "SELECT mart, way, strategy ->> 'reason' FROM " + session.names().meta("marts"),
                row ->
                    row.getString(2).equals(ways.get(row.getString(1)))
                        ? ""
                        : row.getString(1) + ": " + row.getString(3))
            .stream()
            .filter(line -> !line.isEmpty())
            .toList();
    assertThat(unexpected).isEmpty();
    assertThat(ways).hasSizeGreaterThan(70);
    play(new Random(1), 16);
  }

  @Tag("extended")
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void soTheyDoAtLength(int seed) {
    play(new Random(seed), 100);
  }

  private void play(Random random, int rounds) {
    List<String> built = rows(LAST_WHOLE_RUNS);
    for (int round = 0; round < rounds; round++) {
      // Every table changes in the first rounds, and then in half of them.
      List<String> tables = new ArrayList<>(TABLES.keySet());
      if (round > 1) {
        tables.removeIf(table -> random.nextBoolean());
      }
      commit(commit -> tables.forEach(table -> change(commit, table, random)));

      assertThat(marts.keySet().stream().flatMap(mart -> differences(mart).stream()))
          .as("after round %d", round)
          .isEmpty();
      assertThat(rows("SELECT mart, stale_cause FROM META.marts WHERE stale")).isEmpty();
      assertThat(rows(LAST_WHOLE_RUNS))
          .as("no fallback in round %d", round)
          .containsExactlyElementsOf(built);
    }
  }

  private static void change(Commit commit, String table, Random random) {
    List<Values> columns = requireNonNull(TABLES.get(table));
    List<Values> plain = columns.stream().filter(column -> !column.key()).toList();
    for (int step = random.nextInt(4); step >= 0; step--) {
      Values chosen = pick(plain, random);
      String condition = chosen.name() + " IS NOT DISTINCT FROM " + chosen.any(random);
      Values changed = pick(plain, random);
      int choice = random.nextInt(30);
      if (choice == 0) {
        commit.delete(table, "true");
      } else if (choice < 7) {
        commit.delete(table, condition);
      } else if (choice < 17) {
        commit.update(table, changed.name() + " = " + changed.any(random), condition);
      } else {
        commit.insert(
            table,
            Stream.generate(
                    () ->
                        columns.stream()
                            .map(column -> column.any(random))
                            .collect(joining(", ", "(", ")")))
                .limit(1 + random.nextInt(columns.size() + 2))
                .collect(joining(", ", "VALUES ", "")));
      }
    }
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
