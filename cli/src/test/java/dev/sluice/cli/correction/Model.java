package dev.sluice.cli.correction;

import dev.sluice.cli.correction.SupplierFile.Flaw;
import dev.sluice.cli.correction.SupplierFile.Line;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a dataset must hold, worked out from nothing but its surviving deliveries. It shares no code
 * with the product, and starts from the beginning every time.
 */
final class Model {
  static final long OPEN = Long.MAX_VALUE;

  final Shape shape;

  /** In order of arrival. */
  final List<Loaded> deliveries = new ArrayList<>();

  /** A surviving delivery, with the number that the ledger gave it. */
  record Loaded(SupplierFile file, long id, long time, boolean replayed) {
    boolean accepts(Line line) {
      return replayed || line.flaw() == Flaw.NONE;
    }

    List<Line> goodLines() {
      return file.lines().stream().filter(this::accepts).toList();
    }
  }

  /** A row's values, with NULL as an empty string. */
  record Row(int id, String label, String amount, LocalDate day) {
    static Row of(Line line) {
      return new Row(line.id(), line.label(), line.amount(), line.day());
    }
  }

  record Version(Row row, long from, long to, String delivery) {}

  /** Says what a key's row is from a time on; empty if it has none. */
  private record State(long time, Optional<Row> row, String delivery) {}

  Model(Shape shape) {
    this.shape = shape;
  }

  List<Version> history() {
    return switch (shape) {
      case TABLES -> versions(statesOfTables());
      case CHANGES, DATED_CHANGES -> versions(statesOfChanges());
      case LISTS -> lists();
      case FACTS, DATED_FACTS -> facts();
    };
  }

  long rejected(Loaded delivery) {
    List<Line> good = delivery.goodLines();
    long bad = (long) delivery.file.lines().size() - good.size();
    if (shape != Shape.TABLES) {
      return bad;
    }
    Map<Integer, Row> first = firstRows(delivery);
    return bad + good.stream().filter(line -> !Row.of(line).equals(first.get(line.id()))).count();
  }

  private List<Version> facts() {
    List<Version> facts = new ArrayList<>();
    for (Loaded delivery : deliveries) {
      for (Line line : delivery.goodLines()) {
        facts.add(
            new Version(Row.of(line), time(delivery, line), OPEN, delivery.file.deliveryName()));
      }
    }
    return facts;
  }

  private List<Version> lists() {
    List<Loaded> inOrder = inOrder();
    List<Version> versions = new ArrayList<>();
    for (int i = 0; i < inOrder.size(); i++) {
      Loaded delivery = inOrder.get(i);
      long to = i + 1 < inOrder.size() ? inOrder.get(i + 1).time : OPEN;
      for (Line line : to > delivery.time ? delivery.goodLines() : List.<Line>of()) {
        versions.add(new Version(Row.of(line), delivery.time, to, delivery.file.deliveryName()));
      }
    }
    return versions;
  }

  private Map<Integer, List<State>> statesOfTables() {
    Map<Integer, List<State>> states = new HashMap<>();
    for (Loaded delivery : inOrder()) {
      String name = delivery.file.deliveryName();
      List<Line> lines = delivery.file.lines();
      firstRows(delivery)
          .forEach((id, row) -> add(states, id, new State(delivery.time, Optional.of(row), name)));
      // A replay adds rows and deletes none, so an unreadable key spares the missing ones for good.
      if (lines.stream().noneMatch(line -> line.flaw() == Flaw.KEY)) {
        Set<Integer> missing = new HashSet<>(states.keySet());
        lines.forEach(line -> missing.remove(line.id()));
        missing.forEach(id -> add(states, id, new State(delivery.time, Optional.empty(), name)));
      }
    }
    return states;
  }

  private Map<Integer, List<State>> statesOfChanges() {
    record Change(long time, SupplierFile file, Line line) {}
    List<Change> changes = new ArrayList<>();
    for (Loaded delivery : deliveries) {
      delivery
          .goodLines()
          .forEach(line -> changes.add(new Change(time(delivery, line), delivery.file, line)));
    }
    changes.sort(
        Comparator.comparingLong(Change::time)); // Stable: ties keep their order of arrival.

    Map<Integer, List<State>> states = new HashMap<>();
    for (Change change : changes) {
      Line line = change.line;
      Optional<Row> before = last(states.getOrDefault(line.id(), List.of()));
      List<String> given = change.file.columns();
      Row after =
          new Row(
              line.id(),
              given.contains("label") ? line.label() : before.map(Row::label).orElse(""),
              given.contains("amount") ? line.amount() : before.map(Row::amount).orElse(""),
              line.day());
      add(
          states,
          line.id(),
          new State(
              change.time,
              line.delete() ? Optional.empty() : Optional.of(after),
              change.file.deliveryName()));
    }
    return states;
  }

  private static List<Version> versions(Map<Integer, List<State>> states) {
    List<Version> versions = new ArrayList<>();
    for (List<State> ofKey : states.values()) {
      Map<Long, State> lastOfInstant = new TreeMap<>();
      ofKey.forEach(state -> lastOfInstant.put(state.time, state));
      List<State> shown = new ArrayList<>();
      lastOfInstant.values().forEach(state -> addIfChanged(shown, state));
      for (int i = 0; i < shown.size(); i++) {
        State state = shown.get(i);
        long to = i + 1 < shown.size() ? shown.get(i + 1).time : OPEN;
        state.row.ifPresent(row -> versions.add(new Version(row, state.time, to, state.delivery)));
      }
    }
    return versions;
  }

  private static void add(Map<Integer, List<State>> states, int id, State state) {
    addIfChanged(states.computeIfAbsent(id, unused -> new ArrayList<>()), state);
  }

  private static void addIfChanged(List<State> states, State state) {
    if (!last(states).equals(state.row)) {
      states.add(state);
    }
  }

  private static Optional<Row> last(List<State> states) {
    return states.isEmpty() ? Optional.empty() : states.get(states.size() - 1).row;
  }

  private static Map<Integer, Row> firstRows(Loaded delivery) {
    Map<Integer, Row> rows = new HashMap<>();
    delivery.goodLines().forEach(line -> rows.putIfAbsent(line.id(), Row.of(line)));
    return rows;
  }

  private long time(Loaded delivery, Line line) {
    return shape.dated() ? SupplierFile.micros(line.day()) : delivery.time;
  }

  private List<Loaded> inOrder() {
    return deliveries.stream().sorted(Comparator.comparingLong(Loaded::time)).toList();
  }
}
