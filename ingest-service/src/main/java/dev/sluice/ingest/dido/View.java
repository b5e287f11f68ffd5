package dev.sluice.ingest.dido;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A view under the name of one of DiDo's tables.
 *
 * @param from all of its query that follows the columns
 */
record View(String name, String comment, List<Field> fields, String from) {
  private static final String MARK = "Made by sluice dido import, ";

  /** A column, with the cells that describe it in a {@code _description} view. */
  record Field(String name, String type, String value, Map<String, String> description) {
    Field(String name, String type, String value, String comment) {
      this(name, type, value, Map.of("beschrijving", comment));
    }
  }

  /** Fails if a table of that name is in the way, such as the one that DiDo itself made. */
  static void requireFree(Session session, String name) {
    if (session.holds(
        "SELECT coalesce(strpos(obj_description(oid, 'pg_class'), ?), 0) = 0 FROM pg_class WHERE oid = to_regclass(?)",
        MARK,
        session.names().table(name))) {
      throw new ConfigurationException(
          "Cannot make the view %s.%s: something of that name exists, and Sluice did not make it. Move DiDo's own tables to another schema, from where a <table> origin can load them, or name another POSTGRES_SCHEMA"
              .formatted(session.names().project(), name));
    }
  }

  boolean exists(Session session) {
    return session.holds("SELECT to_regclass(?) IS NOT NULL", session.names().table(name));
  }

  /** Makes or replaces the view, and tells whether it did. One that is up to date is not locked. */
  boolean define(Session session) {
    String view = session.names().table(name);
    StringBuilder sql =
        new StringBuilder(
            "CREATE OR REPLACE VIEW %s AS SELECT %s %s;"
                .formatted(
                    view,
                    fields.stream()
                        .map(
                            field ->
                                "(%s)::%s AS %s"
                                    .formatted(
                                        field.value(), field.type(), Names.quote(field.name())))
                        .collect(joining(", ")),
                    from));
    for (Field field : fields) {
      sql.append(
          "COMMENT ON COLUMN %s.%s IS %s;"
              .formatted(
                  view,
                  Names.quote(field.name()),
                  session.literal(field.description().getOrDefault("beschrijving", ""))));
    }
    String marked =
        "%s\n%s%s".formatted(comment, MARK, UUID.nameUUIDFromBytes(sql.toString().getBytes(UTF_8)));
    if (session.holds("SELECT obj_description(to_regclass(?), 'pg_class') = ?", view, marked)) {
      return false;
    }
    session.execute(sql + "COMMENT ON VIEW %s IS %s".formatted(view, session.literal(marked)));
    return true;
  }
}
