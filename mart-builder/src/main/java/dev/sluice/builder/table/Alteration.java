package dev.sluice.builder.table;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Definition.Field;
import dev.sluice.schemas.project.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes a dataset's tables from an earlier definition to the given one, in place. */
final class Alteration {
  private final Session session;
  private final DatasetObjects objects;
  private final Definition definition;
  private final String table;
  private final String closed;
  private final String history;
  private final String asOf;
  private final List<String> tables;

  Alteration(Session session, Definition definition) {
    this.session = session;
    this.objects = new DatasetObjects(session, definition);
    this.definition = definition;
    this.table = session.names().table(definition.dataset());
    this.closed = session.names().closed(definition.dataset());
    this.history = session.names().history(definition.dataset());
    this.asOf = session.names().asOf(definition.dataset());
    this.tables = Stream.concat(objects.tables().stream(), objects.snapshot().stream()).toList();
  }

  /** Renames, adds and widens columns, from an earlier revision to this one. */
  void evolveFrom(Definition before) {
    List<Integer> renamed = changed(before, Field::name);
    List<Integer> widened = changed(before, Field::type);
    List<Field> added =
        definition.fields().subList(before.fields().size(), definition.fields().size());
    if (renamed.isEmpty() && widened.isEmpty() && added.isEmpty()) {
      return;
    }
    // Readers lock the view before its tables.
    List<String> relations =
        Stream.concat(Stream.of(history).filter(view -> objects.keepsHistory()), tables.stream())
            .toList();
    session.execute("LOCK TABLE " + String.join(", ", relations));
    for (String relation : relations) {
      // By way of spare names, since one column may take the name that another gives up.
      renamed.forEach(
          id -> rename(relation, before.fields().get(id).name(), Ownership.PREFIX + id));
      renamed.forEach(
          id -> rename(relation, Ownership.PREFIX + id, definition.fields().get(id).name()));
    }
    for (Field field : added) {
      tables.forEach(
          each ->
              session.execute(
                  "ALTER TABLE " + each + " ADD COLUMN " + objects.column(field).declaration()));
    }
    objects.defineHistory();
    if (!widened.isEmpty()) {
      widen(before, widened);
    }
  }

  /** Gives a dataset without rows any other shape, and returns what could not be kept. */
  List<String> remakeFrom(Definition before) {
    new DatasetObjects(session, before)
        .snapshot()
        .ifPresent(snapshot -> session.execute("DROP TABLE " + snapshot));
    List<String> names = TableColumn.of(session, table).stream().map(TableColumn::name).toList();
    return new Dependents(
            session,
            table,
            names,
            Optional.of(history).filter(view -> before.mode() != Mode.APPEND))
        .around(
            () -> {
              if (before.mode() != Mode.APPEND) {
                session.execute("DROP TABLE " + closed);
                if (!objects.keepsHistory()) {
                  session.execute("DROP FUNCTION IF EXISTS " + asOf + DatasetObjects.SIGNATURE);
                }
              }
              if (before.keyed()) {
                session.execute(
                    "ALTER TABLE " + table + " DROP CONSTRAINT IF EXISTS " + objects.primaryKey());
              }
              for (Field field : before.keyFields()) {
                session.execute(
                    "ALTER TABLE "
                        + table
                        + " ALTER "
                        + Names.quote(field.name())
                        + " DROP NOT NULL");
              }
              List<String> lost = Reshape.apply(session, table, objects.columns(), () -> {});
              objects.completeTable();
              return lost;
            });
  }

  private void widen(Definition before, List<Integer> ids) {
    List<String> actions = new ArrayList<>();
    for (int id : ids) {
      TableColumn column = objects.column(definition.fields().get(id));
      // Cast directly, the real 0.1 would become 0.10000000149011612.
      String detour = before.fields().get(id).type().kind() == ColumnType.Kind.REAL ? "::text" : "";
      actions.add(
          "ALTER %s TYPE %s USING %s%s::%s"
              .formatted(column.quoted(), column.type(), column.quoted(), detour, column.type()));
      if (before.fields().get(id).type().kind() != ColumnType.Kind.VERBATIM) {
        widenObservations(id, before.fields().get(id).type() + detour + "::" + column.type());
      }
    }
    List<String> columns = ids.stream().map(id -> definition.fields().get(id).name()).toList();
    Supplier<Long> change =
        () ->
            new Dependents(session, table, columns)
                .around(
                    () -> {
                      tables.forEach(
                          each ->
                              session.execute(
                                  "ALTER TABLE " + each + " " + String.join(", ", actions)));
                      // A change of type discards the column's statistics.
                      return session.execute("ANALYZE " + String.join(", ", tables));
                    });
    var unused =
        objects
            .snapshot()
            .map(snapshot -> new Dependents(session, snapshot, columns).around(change))
            .orElseGet(change);
  }

  /** The ledger's observations hold cells as canonical text, which has to follow their type. */
  private void widenObservations(int id, String casts) {
    String value = "cell[%d]::%s".formatted(id + 1, casts);
    String text =
        definition.fields().get(id).type().kind() == ColumnType.Kind.TIMESTAMPTZ
            ? "regexp_replace(("
                + value
                + " AT TIME ZONE 'UTC')::text, '([0-9])( BC|)$', E'\\\\1+00\\\\2')"
            : value + "::text";
    session.update(
        """
        UPDATE %s SET cells = (SELECT array_to_string(cell[:%d] || %s || cell[%d:], chr(9))
                               FROM string_to_array(cells, chr(9)) cell)
        WHERE dataset = ? AND split_part(cells, chr(9), %d) <> ALL (?)"""
            .formatted(session.names().meta("observations"), id, text, id + 2, id + 1),
        definition.dataset(),
        new String[] {"", "\\N", "\\U"});
  }

  private List<Integer> changed(Definition before, Function<Field, ?> property) {
    return IntStream.range(0, before.fields().size())
        .filter(
            id ->
                !property
                    .apply(before.fields().get(id))
                    .equals(property.apply(definition.fields().get(id))))
        .boxed()
        .toList();
  }

  private void rename(String relation, String from, String to) {
    session.execute(
        "ALTER TABLE %s RENAME COLUMN %s TO %s"
            .formatted(relation, Names.quote(from), Names.quote(to)));
  }
}
