package dev.sluice.ingest.singer.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.ingest.singer.protocol.Message;
import dev.sluice.ingest.singer.protocol.Shape;
import dev.sluice.ingest.singer.protocol.UniqueNames;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.project.Discovery;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fits a schema into the columns that a relation already has, and adds what is lacking. */
public final class Designer {
  private static final int MAX_NAME_BYTES = 63;

  /** An object that would make a table wider than this stays whole, as {@code jsonb}. */
  private static final int MAX_FLATTENED_COLUMNS = 300;

  private final TableStyle style;
  private final Relation before;
  private final UniqueNames tableNames;
  private final UniqueNames columnNames;
  private final Map<List<String>, Kind> demands;
  private final Map<List<String>, Relation.Slot> slots = new LinkedHashMap<>();
  private final Map<List<String>, Relation> children = new LinkedHashMap<>();
  private final Set<List<String>> filled = new LinkedHashSet<>();
  private final Set<List<String>> flattened = new HashSet<>();

  private Designer(
      TableStyle style, Relation before, UniqueNames tableNames, Map<List<String>, Kind> demands) {
    this.style = style;
    this.before = before;
    this.tableNames = tableNames;
    this.demands = demands;
    for (Relation.Slot slot : before.slots()) {
      slots.put(slot.path(), slot);
      IntStream.range(0, slot.path().size())
          .forEach(end -> flattened.add(slot.path().subList(0, end)));
    }
    before.children().forEach(child -> children.put(child.path(), child));
    columnNames =
        new UniqueNames(
            MAX_NAME_BYTES,
            Stream.concat(
                    Discovery.reservedColumns().stream(),
                    before.slots().stream().map(Relation.Slot::name))
                .toList());
  }

  /**
   * Designs a stream's table.
   *
   * @param tableNames names new views
   * @param demands the columns that values have turned out to need, whatever the schema says
   */
  public static Design design(
      TableStyle style,
      Relation before,
      Message.Schema schema,
      UniqueNames tableNames,
      Map<List<String>, Kind> demands) {
    return new Designer(style, before, tableNames, demands).design(schema);
  }

  private Design design(Message.Schema schema) {
    Map<String, Shape> fields = new LinkedHashMap<>(schema.shape().properties());
    schema.key().forEach(field -> fields.putIfAbsent(field, Shape.ANY));
    List<Stamp> stamps = stamps(schema);
    stamps.forEach(stamp -> fields.remove(stamp.column()));
    fields.forEach(
        (field, shape) -> {
          if (schema.key().contains(field)) {
            Kind kind = style.flavor().kind(shape, style.base16());
            place(List.of(field), kind == Kind.JSONB ? Kind.TEXT : kind);
          } else {
            add(List.of(field), shape);
          }
        });
    stamps.forEach(stamp -> place(stamp.path(), stamp.kind(style.flavor())));
    demands.forEach(this::place);
    return new Design(
        schema,
        relation(),
        filled.stream().map(slots::get).toList(),
        schema.key().stream()
            .map(field -> requireNonNull(slots.get(List.of(field))).name())
            .toList());
  }

  private List<Stamp> stamps(Message.Schema schema) {
    return Arrays.stream(Stamp.values())
        .filter(stamp -> !schema.key().contains(stamp.column()))
        .filter(
            stamp ->
                switch (stamp) {
                  case PRIMARY_KEY -> style.flavor() == Flavor.DATAMILL && schema.key().isEmpty();
                  case TABLE_VERSION, DELETED_AT ->
                      style.stamps().contains(stamp)
                          || slots.containsKey(stamp.path())
                          || schema.shape().properties().containsKey(stamp.column());
                  default -> style.stamps().contains(stamp);
                })
        .toList();
  }

  private void add(List<String> path, Shape shape) {
    if (shape.hasFields() && flattens(path, shape)) {
      shape.properties().forEach((field, inner) -> add(append(path, field), inner));
      return;
    }
    // An empty schema mostly marks a column that the tap never sends. A value would demand it.
    boolean awaitsValue =
        style.flavor() == Flavor.DATAMILL || style.flavor() == Flavor.PIPELINEWISE;
    if (shape.types().isEmpty()
        && awaitsValue
        && !slots.containsKey(path)
        && before.path().isEmpty()
        && !path.isEmpty()) {
      return;
    }
    place(path, style.flavor().kind(shape, style.base16()));
    if (style.flavor() == Flavor.DATAMILL && shape.types().contains(Shape.Type.ARRAY)) {
      Relation child = children.get(path);
      Designer items =
          new Designer(
              style,
              child != null
                  ? child
                  : new Relation(
                      tableNames.take(before.name() + "__" + name(path)),
                      path,
                      List.of(),
                      List.of()),
              tableNames,
              Map.of());
      items.add(List.of(), shape.items().orElse(Shape.ANY));
      children.put(path, items.relation());
    }
  }

  private boolean flattens(List<String> path, Shape shape) {
    return flattened.contains(path)
        || (path.size() <= style.flattenDepth()
            && !slots.containsKey(path)
            && slots.size() + leaves(shape) <= MAX_FLATTENED_COLUMNS);
  }

  private void place(List<String> path, Kind wanted) {
    Relation.Slot slot = slots.get(path);
    slots.put(
        path,
        slot == null
            ? new Relation.Slot(path, columnNames.take(name(path)), wanted)
            : new Relation.Slot(path, slot.name(), holdingBoth(slot.kind(), wanted)));
    filled.add(path);
  }

  /** An item that is no object has the empty path. */
  private String name(List<String> path) {
    return path.isEmpty()
        ? "_sdc_value"
        : path.stream().map(style.flavor()::column).collect(joining(style.separator()));
  }

  private Relation relation() {
    return new Relation(
        before.name(), before.path(), List.copyOf(slots.values()), List.copyOf(children.values()));
  }

  private static Kind holdingBoth(Kind stored, Kind wanted) {
    if (stored == wanted || stored == Kind.JSONB || stored == Kind.BYTEA) {
      return stored;
    }
    for (List<Kind> ladder :
        List.of(
            List.of(Kind.BIGINT, Kind.NUMERIC),
            List.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ))) {
      if (ladder.contains(stored) && ladder.contains(wanted)) {
        return ladder.get(Math.max(ladder.indexOf(stored), ladder.indexOf(wanted)));
      }
    }
    return Kind.TEXT;
  }

  private static int leaves(Shape shape) {
    return shape.hasFields()
        ? shape.properties().values().stream().mapToInt(Designer::leaves).sum()
        : 1;
  }

  static List<String> append(List<String> path, String field) {
    return Stream.concat(path.stream(), Stream.of(field)).toList();
  }
}
