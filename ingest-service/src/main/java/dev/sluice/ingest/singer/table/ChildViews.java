package dev.sluice.ingest.singer.table;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.ingest.singer.protocol.UniqueNames;
import dev.sluice.schemas.project.ColumnType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The views that show a table's arrays as datamill's child tables. */
public final class ChildViews {
  private static final String MARK = "Made by Sluice: the items of an array";

  private final Session session;
  private final Design design;
  private final Consumer<String> notes;

  public ChildViews(Session session, Design design, Consumer<String> notes) {
    this.session = session;
    this.design = design;
    this.notes = notes;
  }

  /** Returns those of the views' names that something else has. */
  public List<String> obstacles() {
    return design
        .relation()
        .names()
        .skip(1)
        .filter(
            name ->
                session.holds(
                    "SELECT obj_description(t, 'pg_class') IS NULL OR (SELECT relkind <> 'v' FROM pg_class WHERE oid = t) FROM to_regclass(?) t WHERE t IS NOT NULL",
                    session.names().table(name)))
        .toList();
  }

  /** Makes the views, or brings them in line with the design. */
  public void define() {
    for (Relation child : design.relation().children()) {
      String column =
          design.relation().slots().stream()
              .filter(slot -> slot.path().equals(child.path()))
              .findFirst()
              .orElseThrow()
              .name();
      define(
          child,
          session.names().table(design.relation().name()) + " parent",
          "to_jsonb(parent." + Names.quote(column) + ")",
          0);
    }
  }

  private void define(Relation view, String parents, String array, int level) {
    String from =
        "%s, jsonb_array_elements(CASE jsonb_typeof(%s) WHEN 'array' THEN %2$s END) WITH ORDINALITY level%d (item, place)"
            .formatted(parents, array, level);
    List<String> names = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (String key : design.key().isEmpty() ? List.of(Stamp.PRIMARY_KEY.column()) : design.key()) {
      names.add("_sdc_source_key_" + key);
      values.add("parent." + Names.quote(key));
    }
    names.add(Stamp.SEQUENCE.column());
    values.add("parent." + Stamp.SEQUENCE.column());
    for (int above = 0; above <= level; above++) {
      names.add("_sdc_level_" + above + "_id");
      values.add("level" + above + ".place - 1");
    }
    for (Relation.Slot slot : view.slots()) {
      names.add(slot.name());
      values.add(
          slot.kind() == Kind.JSONB
              ? "nullif(" + inItem(level, slot.path()) + ", 'null')"
              : (slot.kind() == Kind.TEXT ? "(%s #>> '{}')" : "nullif(%s #>> '{}', '')::%s")
                  .formatted(inItem(level, slot.path()), slot.kind().label()));
    }
    UniqueNames unique = new UniqueNames(63, List.of());
    replace(
        view.name(),
        "(%s) AS SELECT %s FROM %s"
            .formatted(
                names.stream().map(unique::take).map(Names::quote).collect(joining(", ")),
                String.join(", ", values),
                from));
    view.children().forEach(child -> define(child, from, inItem(level, child.path()), level + 1));
  }

  private String inItem(int level, List<String> path) {
    return "(level"
        + level
        + ".item"
        + path.stream().map(field -> " -> " + session.literal(field)).collect(joining())
        + ")";
  }

  private void replace(String name, String definition) {
    String view = session.names().table(name);
    try {
      session.atomically(
          () ->
              session.execute(
                  "SET LOCAL lock_timeout = '10s'; CREATE OR REPLACE VIEW %s %s; COMMENT ON VIEW %1$s IS '%s'"
                      .formatted(view, definition, MARK)));
    } catch (PostgresException e) {
      if (!e.state().equals("42P16")) {
        throw e;
      }
      // Dropping it would take users' grants and views along. The rows are safe in the table.
      notes.accept(
          "The view %s is out of date, since one of its columns has changed type. Drop it, and the next run makes it anew"
              .formatted(name));
    }
  }
}
