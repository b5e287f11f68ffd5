package dev.sluice.builder.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.builder.history.Difference.State;
import dev.sluice.builder.history.Observation.Kind;
import dev.sluice.schemas.batch.Coverage;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.Mode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The timeline of one key, against a model that keeps everything and recomputes from scratch. */
class TimelineTest {
  private static final byte[] KEY = bytes("7");
  private static final RowShape SHAPE = shape(true, "integer", "text", "numeric");

  /**
   * What one delivery says about the key. A null cell is one that it does not give.
   *
   * @param sweep null for a mutation; else whether the whole table is complete
   */
  private record Said(long id, long time, Kind kind, String a, String b, Boolean sweep) {}

  @ParameterizedTest
  @ValueSource(strings = {"whole tables", "mutations", "both"})
  void anyOrderOfArrivalWithRepeatsAndUndosGivesTheModelsHistory(String deliveries) {
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      Replica replica = new Replica();
      List<Said> live = new ArrayList<>();
      for (long id = 1; id <= 14; id++) {
        Said gone =
            !live.isEmpty() && random.nextInt(4) == 0
                ? live.remove(random.nextInt(live.size()))
                : null;
        Said said =
            gone != null && random.nextBoolean() ? null : next(random, id, deliveries, live);
        if (said != null) {
          live.add(said);
        }

        replica.take(said, gone);

        assertThat(replica.history()).as("seed %d after %s", seed, live).isEqualTo(model(live));
        assertThat(replica.versions)
            .as("signed changes, seed %d", seed)
            .isEqualTo(new TreeSet<>(replica.history()));
      }
    }
  }

  @Test
  void aPatchAgreesWithARowWhereverTheirBytesFirstDiffer() {
    RowShape shape = shape(true, "text", "text", "numeric", "text");
    for (int length = 0; length < 20; length++) {
      String start = "x".repeat(length) + "\t";
      byte[] row = bytes(start + "b\t1.50\tlast");

      assertThat(List.of("b\t1.5\tlast", "\\U\t1.500\tlast", "b", "b\t1.50", "b\t1.5\t\\U"))
          .allMatch(rest -> shape.agrees(row, bytes(start + rest)));
      assertThat(List.of("bb\t1.50\tlast", "", "b\t1.501", "b\t1.5\tlas", "b\t1.50\tlasts"))
          .noneMatch(rest -> shape.agrees(row, bytes(start + rest)));
    }
  }

  @Test
  void everyOrderOfDeliveriesAtDistinctTimesGivesOneHistoryAndRepeatsAddNothing() {
    for (int seed = 0; seed < 1000; seed++) {
      Random random = new Random(seed);
      List<Said> deliveries = new ArrayList<>();
      for (int time = 0; time < 8; time++) {
        Said any = next(random, time, "both", List.of());
        deliveries.add(new Said(0, time, any.kind, any.a, any.b, any.sweep));
      }
      List<String> inOrder = spans(deliveries);
      for (int repeat = 0; repeat < 4; repeat++) {
        deliveries.add(deliveries.get(random.nextInt(8)));
      }
      Collections.shuffle(deliveries, random);

      assertThat(spans(deliveries)).as("seed %d", seed).isEqualTo(inOrder);
    }
  }

  @Test
  void storesNothingForAWholeTableThatConfirmsTheKey() {
    Replica replica = new Replica();
    for (long id = 1; id <= 5; id++) {
      replica.take(new Said(id, id, Kind.PUT, "x", "1", true), null);
    }

    assertThat(replica.timeline.observations()).hasSize(1);
    assertThat(replica.residue).isEmpty();
  }

  @Test
  void aLateChangeEndsWhereTheNextWholeTableConfirmedTheOldRow() {
    Replica replica = new Replica();
    replica.take(new Said(1, 10, Kind.PUT, "x", "1", true), null);
    replica.take(new Said(2, 30, Kind.PUT, "x", "1", true), null);
    replica.take(new Said(3, 20, Kind.PUT, "y", "1", true), null);

    assertThat(replica.history())
        .containsExactly("10..20 by 1: 7 x 1", "20..30 by 3: 7 y 1", "30.. by 2: 7 x 1");
  }

  @Test
  void numbersThatDifferOnlyInScaleAreOneVersion() {
    Replica replica = new Replica();
    replica.take(new Said(1, 10, Kind.PUT, "x", "1.50", null), null);
    replica.take(new Said(2, 20, Kind.PUT, "x", "1.5", null), null);
    replica.take(new Said(3, 30, Kind.PUT, "x", "15", null), null);

    assertThat(replica.history()).containsExactly("10..30 by 1: 7 x 1.50", "30.. by 3: 7 x 15");
  }

  @Test
  void anUntrackedCellChangesInPlaceAndIsKeptAsAnObservation() {
    List<Observation> observations =
        List.of(put(10, "7\tx\t1"), put(20, "7\tx\t2"), put(30, "7\ty\t3"));
    Timeline timeline =
        new Timeline(shape(false, "integer", "text", "numeric"), null, observations);

    assertThat(timeline.versions())
        .map(TimelineTest::text)
        .containsExactly("10..30 by 10: 7 x 2", "30.. by 30: 7 y 3");
    assertThat(timeline.residue(timeline.versions()))
        .containsExactly(observations.get(0), observations.get(1));
  }

  @Test
  void aPatchSetsAllUnlessItIsShortOrHasAnUnsetCell() {
    List<String> cells =
        List.of(
            "",
            "\\U",
            "\\N",
            "U",
            "\\\\U",
            "a\\\\U",
            "\\tU",
            "\u00f8\u0089\u00dc",
            "1234567",
            "\\\\");
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      List<String> row =
          random.ints(random.nextInt(2, 4), 0, cells.size()).mapToObj(cells::get).toList();
      assertThat(SHAPE.setsAll(bytes(String.join("\t", row))))
          .as("%s", row)
          .isEqualTo(row.size() == 3 && !row.contains("\\U"));
    }
  }

  @Test
  void aRowFromBeforeANewColumnEqualsOneWithNullThere() {
    Timeline timeline = new Timeline(SHAPE, null, List.of(put(10, "7\tx"), put(20, "7\tx\t\\N")));

    assertThat(timeline.versions()).map(TimelineTest::text).containsExactly("10.. by 10: 7 x \\N");
  }

  /**
   * Takes deliveries as a key partition does, and applies the signed changes as the writer does.
   */
  private static final class Replica {
    Timeline timeline = new Timeline(SHAPE, null, List.of());
    List<Sweep> sweeps = List.of();
    final Set<String> versions = new TreeSet<>();
    final Set<String> residue = new TreeSet<>();

    void take(Said said, Said gone) {
      Optional<Sweep> sweep =
          Optional.ofNullable(said)
              .filter(s -> s.sweep != null)
              .map(s -> new Sweep(s.time, s.id, s.sweep, new Coverage(3, List.of())));
      Revision revision = Revision.of(sweeps, Optional.ofNullable(gone).map(Said::id), sweep);
      Timeline next =
          timeline.revise(revision, said == null ? List.of() : List.of(observation(said)), KEY);
      Difference.between(State.of(timeline), State.of(next), this::apply);
      timeline = next;
      sweeps = revision.after();
    }

    List<String> history() {
      return timeline.versions().stream().map(TimelineTest::text).toList();
    }

    private void apply(Change change) {
      String text =
          text(change.from(), change.to(), change.delivery(), new String(change.row(), UTF_8));
      boolean fitted =
          switch (change.kind()) {
            case OPENED, CLOSED -> versions.add(text);
            case SUPERSEDING ->
                versions.removeIf(version -> version.contains(".. ")) && versions.add(text);
            case ENDED, WITHDRAWN -> versions.remove(text);
            case OBSERVED -> residue.add(text);
            case FORGOTTEN -> residue.remove(text);
            case REJECTED, MEASURED, IDENTIFIED -> false;
          };
      assertThat(fitted).as("%s %s", change.kind(), text).isTrue();
    }
  }

  private static List<String> model(List<Said> live) {
    NavigableMap<Long, List<Said>> byTime =
        live.stream().collect(Collectors.groupingBy(Said::time, TreeMap::new, Collectors.toList()));
    List<String> history = new ArrayList<>();
    List<String> row = null;
    long from = 0;
    long opener = 0;
    for (var instant : byTime.entrySet()) {
      List<String> next = row;
      long changer = 0;
      for (Said said : instant.getValue()) {
        List<String> old = next == null ? List.of("7", "\\N", "\\N") : next;
        List<String> result =
            switch (said.kind) {
              case PUT ->
                  List.of(
                      "7",
                      Objects.requireNonNullElse(said.a, old.get(1)),
                      Objects.requireNonNullElse(said.b, old.get(2)));
              case DELETE -> null;
              case KEEP -> next;
            };
        changer = Objects.equals(result, next) ? changer : said.id;
        next = result;
      }
      if (!Objects.equals(next, row)) {
        if (row != null) {
          history.add(text(from, instant.getKey(), opener, String.join("\t", row)));
        }
        row = next;
        from = instant.getKey();
        opener = changer;
      }
    }
    if (row != null) {
      history.add(text(from, Micros.NEVER, opener, String.join("\t", row)));
    }
    return history;
  }

  private static Said next(Random random, long id, String deliveries, List<Said> live) {
    if (!live.isEmpty() && random.nextInt(5) == 0) {
      Said again = live.get(random.nextInt(live.size()));
      return new Said(id, again.time, again.kind, again.a, again.b, again.sweep);
    }
    long time = random.nextInt(7) - 2L;
    String a = List.of("x", "x", "y", "\\N").get(random.nextInt(4));
    String b = List.of("1", "1", "1", "2").get(random.nextInt(4));
    int dice = random.nextInt(10);
    if (deliveries.equals("mutations") || (deliveries.equals("both") && random.nextBoolean())) {
      return new Said(
          id,
          time,
          dice < 3 ? Kind.DELETE : Kind.PUT,
          dice == 3 ? null : a,
          dice > 7 ? null : b,
          null);
    }
    boolean complete = random.nextInt(4) > 0;
    return new Said(
        id,
        time,
        dice < 6 ? Kind.PUT : dice < 9 && complete ? Kind.DELETE : Kind.KEEP,
        a,
        b,
        complete);
  }

  /** Returns the history without the deliveries' numbers, which follow arrival. */
  private static List<String> spans(List<Said> arrivals) {
    Replica replica = new Replica();
    long id = 0;
    for (Said said : arrivals) {
      replica.take(new Said(++id, said.time, said.kind, said.a, said.b, said.sweep), null);
    }
    return replica.history().stream().map(version -> version.replaceFirst(" by \\d+", "")).toList();
  }

  private static Observation observation(Said said) {
    String cells =
        "7\t"
            + Objects.requireNonNullElse(said.a, "\\U")
            + "\t"
            + Objects.requireNonNullElse(said.b, "\\U");
    boolean put = said.kind == Kind.PUT;
    return new Observation(
        new Stamp(said.time, said.id, 0),
        said.kind,
        put ? bytes(cells) : KEY,
        put && !cells.contains("\\U"));
  }

  private static Observation put(long time, String cells) {
    return new Observation(new Stamp(time, time, 0), Kind.PUT, bytes(cells), true);
  }

  private static String text(Version version) {
    return text(version.from(), version.to(), version.delivery(), new String(version.row(), UTF_8));
  }

  private static String text(long from, long to, long delivery, String row) {
    return from
        + ".."
        + (to == Micros.NEVER ? "" : to)
        + " by "
        + delivery
        + ": "
        + row.replace('\t', ' ');
  }

  private static RowShape shape(boolean lastTracked, String... types) {
    List<Definition.Field> fields =
        IntStream.range(0, types.length)
            .mapToObj(
                id ->
                    new Definition.Field(
                        "c" + id,
                        ColumnType.parse(types[id]),
                        true,
                        lastTracked || id < types.length - 1,
                        false))
            .toList();
    return new RowShape(new Definition("d", 1, Mode.REPLACE, fields, List.of(0)));
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
