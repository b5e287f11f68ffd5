package dev.sluice.ingest.cdc.postgres;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.ColumnType.Kind;
import java.util.HashMap;
import java.util.Map;

/** Chooses the column type that keeps the values of a source's type. */
final class Types {
  private static final ColumnType TEXT = ColumnType.of(Kind.TEXT);
  private static final int MODIFIER_HEADER = 4;

  private static final Map<String, Kind> KINDS =
      Map.ofEntries(
          Map.entry("bool", Kind.BOOLEAN),
          Map.entry("int2", Kind.INTEGER),
          Map.entry("int4", Kind.INTEGER),
          Map.entry("int8", Kind.BIGINT),
          Map.entry("numeric", Kind.NUMERIC),
          Map.entry("float4", Kind.REAL),
          Map.entry("float8", Kind.DOUBLE_PRECISION),
          Map.entry("date", Kind.DATE),
          Map.entry("time", Kind.TIME),
          Map.entry("timestamp", Kind.TIMESTAMP),
          Map.entry("timestamptz", Kind.TIMESTAMPTZ),
          Map.entry("uuid", Kind.UUID),
          Map.entry("jsonb", Kind.JSONB),
          Map.entry("bytea", Kind.BYTEA));

  /** A row of {@code pg_type}. A domain has a base, an array an element, and others 0. */
  private record Type(
      String name, boolean builtIn, long base, int modifier, long element, String delimiter) {}

  private final Session session;
  private final Map<Long, Type> types = new HashMap<>();

  Types(Session session) {
    this.session = session;
  }

  /** A domain is its base type. What the target may lack, such as an enum, is text. */
  ColumnType of(long oid, int modifier) {
    Type type = types.computeIfAbsent(oid, this::lookUp);
    if (type.base != 0) {
      return of(type.base, type.modifier);
    }
    if (type.element != 0) {
      ColumnType element = of(type.element, -1);
      if (!type.builtIn && !type.delimiter.equals(",")) {
        return TEXT;
      }
      return element.element().isPresent() ? TEXT.array() : element.array();
    }
    if (!type.builtIn) {
      return TEXT;
    }
    Kind kind = KINDS.get(type.name);
    if (kind == null) {
      return ColumnType.verbatim(type.name).orElse(TEXT);
    }
    int precision = (modifier - MODIFIER_HEADER) >> 16;
    int scale = (modifier - MODIFIER_HEADER) & 0xFFFF;
    return kind == Kind.NUMERIC && modifier >= 0 && scale <= precision
        ? new ColumnType(kind, precision, scale)
        : ColumnType.of(kind);
  }

  private Type lookUp(long oid) {
    return session
        .first(
            """
            SELECT typname, typnamespace = 'pg_catalog'::regnamespace, typbasetype, typtypmod,
                   (SELECT oid FROM pg_type e WHERE e.oid = t.typelem AND e.typarray = t.oid), typdelim
            FROM pg_type t WHERE oid = ?::oid""",
            row ->
                new Type(
                    row.getString(1),
                    row.getBoolean(2),
                    row.getLong(3),
                    row.getInt(4),
                    row.getLong(5),
                    row.getString(6)),
            oid)
        .orElse(new Type("", false, 0, -1, 0, ","));
  }
}
