package dev.sluice.builder.write;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.project.Definition.Field;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Finds a row of a table with no key, so that a deletion need not read them all. The first deletion
 * makes it, and a table that only grows is spared its cost.
 */
final class RowHashIndex {
  private static final String MARK = "Made by Sluice: finds the rows that its source deletes, by ";

  private RowHashIndex() {}

  /** Returns what is indexed, unless no column has a type that is sure to have a hash. */
  static Optional<String> expression(Target target) {
    List<Field> hashed =
        target.fields.stream()
            .filter(Field::listed)
            .filter(field -> field.type().kind() != Kind.VERBATIM && !field.postgis())
            .toList();
    if (hashed.isEmpty()) {
      return Optional.empty();
    }
    String hash = "hash_record(ROW(" + Names.list(hashed) + "))";
    Session session = target.session;
    if (indexes(target, "obj_description(indexrelid, 'pg_class') = ?", MARK + hash).isEmpty()) {
      indexes(target, "starts_with(obj_description(indexrelid, 'pg_class'), ?)", MARK)
          .forEach(outdated -> session.execute("DROP INDEX " + outdated));
      String name = "_rows_" + UUID.randomUUID().toString().replace("-", "");
      session.execute("CREATE INDEX %s ON %s (%s)".formatted(name, target.current(), hash));
      session.execute(
          "COMMENT ON INDEX %s IS %s; ANALYZE %s"
              .formatted(session.names().table(name), session.literal(MARK + hash), target.current()));
    }
    return Optional.of(hash);
  }

  private static List<String> indexes(Target target, String condition, String comment) {
    return target.session.query(
        "SELECT indexrelid::regclass FROM pg_index WHERE indrelid = ?::regclass AND " + condition,
        row -> row.getString(1),
        target.current(),
        comment);
  }
}
