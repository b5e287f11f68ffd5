package dev.sluice.web.table;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.row.type.CopyText;
import dev.sluice.web.table.Relation.Field;
import dev.sluice.web.table.Relation.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rows and versions of a dataset. Its methods must run in a transaction. */
public record DatasetRows(Session session, Definition definition, Relation table) {
  /** Returns the current rows, or those that held at a time, in the order of their keys. */
  public Grid rows(Optional<String> asOf, Optional<Filter> filter, int page) {
    Sql all =
        asOf.map(
                time ->
                    keepsHistory()
                        ? Sql.of(
                            session.names().asOf(table.name()) + "(?::timestamptz) t WHERE true",
                            time)
                        : Sql.of(table.sql() + " t WHERE _valid_from <= ?::timestamptz", time))
            .orElse(Sql.of(table.sql() + " t WHERE true"));
    return byKey(
        table.fields(),
        filter.map(condition -> condition.addTo(all)).orElse(all),
        Optional.empty(),
        page);
  }

  /** Returns a key's versions, the latest first, each beside the one before. */
  public Grid versions(List<String> values, int page) {
    Sql from = Sql.of(history() + " t WHERE true");
    for (int i = 0; i < values.size(); i++) {
      from = new Filter(key().get(i), Filter.Test.IS, values.get(i)).addTo(from);
    }
    List<Field> fields = new ArrayList<>(own());
    fields.addAll(
        List.of(
            new Field("_valid_from", "timestamptz", Kind.TIME),
            new Field("_valid_to", "timestamptz", Kind.TIME),
            new Field("_delivery", "text", Kind.TEXT)));
    return Grid.read(
        session,
        new Grid.Query(
            fields,
            key(),
            from,
            "t._valid_from DESC",
            Optional.of(
                earlier("p._valid_from < t._valid_from ORDER BY p._valid_from DESC LIMIT 1"))),
        page);
  }

  /**
   * Returns the versions that a delivery opened, each beside the one that it ended.
   *
   * @param time of those versions; empty for all, if the rows bring their own times
   */
  public Grid openedBy(Delivery delivery, Optional<String> time, int page) {
    Sql named =
        Sql.of(
            (keepsHistory() ? history() : table.sql()) + " t WHERE _delivery = ?", delivery.name());
    return byKey(
        own(),
        time.map(from -> named.plus(" AND _valid_from = ?::timestamptz", from)).orElse(named),
        Optional.of(earlier("p._valid_to = t._valid_from"))
            .filter(query -> keepsHistory() && definition.keyed()),
        page);
  }

  /** Returns the versions that a delivery ended without opening another. */
  public Grid deletedBy(Delivery delivery, Optional<String> time, int page) {
    Sql closed = Sql.of(session.names().closed(table.name()) + " t WHERE ");
    Sql ended =
        time.isEmpty()
            ? closed.plus(
                "EXISTS (SELECT FROM "
                    + session.names().meta("observations")
                    + " o WHERE o.dataset = ? AND o.delivery_id = ? AND o.kind = 'DELETE' AND o.time_micros = extract(epoch FROM t._valid_to) * 1000000"
                    + definition.key().stream().map(this::observed).collect(joining())
                    + ")",
                table.name(),
                delivery.id())
            : closed.plus("_valid_to = ?::timestamptz", time.get());
    // OFFSET keeps the planner from reading all of the history to rule out a page of keys.
    return byKey(
        own(),
        definition.keyed()
            ? ended.plus(
                " AND NOT EXISTS (SELECT FROM %s p WHERE %s AND p._valid_from = t._valid_to OFFSET 0)"
                    .formatted(history(), sameKey()))
            : ended,
        Optional.empty(),
        page);
  }

  public List<Field> key() {
    return definition.keyFields().stream()
        .map(field -> table.pick(table.fields(), field.name()))
        .toList();
  }

  private Grid byKey(List<Field> fields, Sql from, Optional<String> earlier, int page) {
    return Grid.read(
        session,
        new Grid.Query(
            fields, keepsHistory() ? key() : List.of(), from, Grid.order(key()), earlier),
        page);
  }

  /** A user's own columns have no history. */
  private List<Field> own() {
    return definition.fields().stream()
        .map(field -> table.pick(table.fields(), field.name()))
        .toList();
  }

  /** Matches a key's field with its cell in an observation, which is COPY text. */
  private String observed(int id) {
    Field field = own().get(id);
    String cell = "split_part(o.cells, chr(9), " + (id + 1) + ")";
    if (field.kind() == Kind.NUMBER || field.kind() == Kind.TIME) {
      return " AND t.%s = %s::%s".formatted(field.sql(), cell, field.type());
    }
    String escaped = "concat(t." + field.sql() + ")";
    for (String special : List.of("\\", "\b", "\t", "\n", "\u000B", "\f", "\r")) {
      escaped =
          "replace(%s, %s, %s)"
              .formatted(
                  escaped, session.literal(special), session.literal(CopyText.cell(special)));
    }
    return " AND " + escaped + " = " + cell;
  }

  private String earlier(String condition) {
    return "SELECT * FROM %s p WHERE %s AND %s"
        .formatted(session.names().closed(table.name()), sameKey(), condition);
  }

  private String sameKey() {
    return key().stream()
        .map(field -> "p.%1$s = t.%1$s".formatted(field.sql()))
        .collect(joining(" AND "));
  }

  private String history() {
    return session.names().history(table.name());
  }

  private boolean keepsHistory() {
    return definition.mode() != Mode.APPEND;
  }
}
