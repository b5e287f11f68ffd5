package dev.sluice.builder.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.builder.history.Observation;
import dev.sluice.builder.history.Stamp;
import dev.sluice.builder.history.Version;
import dev.sluice.builder.plan.HashRange;
import dev.sluice.builder.plan.Keyed;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Micros;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeadsTest {
  private static final String GONE = "";

  private final MemoryStore store = new MemoryStore();
  private final Heads heads = new Heads(store, 5);

  /** Hashes that are cut to few bits collide, which real ones all but never do. */
  @ParameterizedTest
  @ValueSource(ints = {62, 9})
  void pagesAndOverlayTogetherActAsOneMap(int hashBits) {
    Random random = new Random(hashBits);
    Map<String, String> model = new HashMap<>();
    for (int round = 0; round < 120; round++) {
      Map<String, String> batch = new HashMap<>();
      for (int n = List.of(1, 30, 400, 4000).get(random.nextInt(4)); n > 0; n--) {
        batch.put(
            "k" + random.nextInt(5000),
            random.nextInt(round % 7 == 0 ? 1 : 5) == 0
                ? GONE
                : round + "x".repeat(random.nextInt(200)));
      }
      if (random.nextBoolean()) {
        heads.reviseSome(rows(batch, hashBits, HashRange.ALL), HeadsTest::overwrite);
      } else {
        int bits = random.nextInt(6);
        for (int step = 0; step < 1 << bits; step++) {
          heads.reviseAll(
              HashRange.part(bits, step),
              rows(batch, hashBits, HashRange.part(bits, step)),
              HeadsTest::overwrite);
        }
      }
      model.putAll(batch);
      model.values().removeIf(GONE::equals);

      assertThat(content(random.nextInt(4))).as("round %d", round).isEqualTo(model);
    }
  }

  @Test
  void aBulkLoadWritesPagesAndAFewChangesWriteOnlyThemselves() {
    Map<String, String> table =
        IntStream.range(0, 20_000).boxed().collect(toMap(i -> "k" + i, i -> "x".repeat(100)));
    heads.reviseAll(HashRange.ALL, rows(table, 62, HashRange.ALL), HeadsTest::overwrite);
    assertThat(store.writes).isLessThan(100);

    store.writes = 0;
    heads.reviseAll(
        HashRange.ALL, rows(Map.of("k1", "y", "k2", "y"), 62, HashRange.ALL), HeadsTest::overwrite);
    assertThat(store.writes).isEqualTo(2);
  }

  @Test
  void clearingAGenerationLeavesTheOthers() {
    new Heads(store, 4)
        .reviseAll(HashRange.ALL, rows(Map.of("a", "1"), 62, HashRange.ALL), HeadsTest::overwrite);
    List<String> other = store.dump();
    heads.reviseAll(HashRange.ALL, rows(Map.of("a", "2"), 62, HashRange.ALL), HeadsTest::overwrite);
    heads.reviseSome(rows(Map.of("b", "3"), 62, HashRange.ALL), HeadsTest::overwrite);

    heads.clear(HashRange.part(1, 0));
    heads.clear(HashRange.part(1, 1));

    assertThat(store.dump()).isEqualTo(other);
  }

  @Test
  void keepsItsStoredFormat() {
    List<StagedRow> rows = rows(Map.of("a", "row"), 62, HashRange.ALL);
    heads.reviseAll(HashRange.ALL, rows, HeadsTest::overwrite);
    heads.reviseSome(rows(Map.of("a", "new"), 62, HashRange.ALL), HeadsTest::overwrite);
    new PastObservations(store, 5)
        .add(
            rows.get(0),
            new Observation(
                new Stamp(-1, 2, 3), Observation.Kind.DELETE, "a".getBytes(UTF_8), false));

    assertThat(store.dump())
        .containsExactly(
            "00000000000000054c39b18cad87a593870161007fffffffffffffff00000000000000020000000000000003 01010061",
            "00000000000000054f39b18cad87a5938761 0139b18cad87a5938701610500000000000000010200036e6577",
            "00000000000000055039b18cad87a59387 0139b18cad87a593870161050000000000000001020003726f77");
  }

  @Test
  void refusesAValueOfALaterFormat() {
    heads.reviseAll(
        HashRange.ALL, rows(Map.of("a", "row"), 62, HashRange.ALL), HeadsTest::overwrite);
    store.entries.firstEntry().getValue()[0] = 2;

    assertThatThrownBy(() -> content(0))
        .isInstanceOf(ConfigurationException.class)
        .hasMessage(
            "Cannot read the stream state: a newer release of Sluice wrote it (format 2; this one reads up to 1)");
  }

  private Map<String, String> content(int bits) {
    Map<String, String> content = new HashMap<>();
    for (int step = 0; step < 1 << bits; step++) {
      heads.reviseAll(
          HashRange.part(bits, step),
          List.of(),
          (head, rows) -> {
            if (head.current() != null) {
              assertThat(
                      content.put(
                          new String(head.key(), UTF_8), new String(head.current().row(), UTF_8)))
                  .isNull();
            }
            return head;
          });
    }
    return content;
  }

  private static Head overwrite(Head head, List<StagedRow> rows) {
    if (rows.isEmpty()) {
      return head;
    }
    byte[] row = rows.get(0).cells();
    Version version =
        new Version(
            new Observation(new Stamp(1, 2, 0), Observation.Kind.PUT, row, true),
            Micros.NEVER,
            row);
    return row.length == 0 ? Head.blank(head) : new Head(head.hash(), head.key(), version, null);
  }

  private static List<StagedRow> rows(Map<String, String> batch, int hashBits, HashRange range) {
    return batch.entrySet().stream()
        .map(
            entry -> {
              byte[] key = entry.getKey().getBytes(UTF_8);
              long hash = HashRange.hash(key, key.length) & -(1L << (62 - hashBits));
              return new StagedRow(
                  hash,
                  StagedRow.Kind.PUT,
                  1,
                  Micros.NEVER,
                  0,
                  key,
                  entry.getValue().getBytes(UTF_8));
            })
        .filter(row -> range.contains(row.hash()))
        .sorted(Keyed::compare)
        .toList();
  }
}
