package dev.sluice.ingest.singer.table;

import dev.sluice.ingest.singer.protocol.Shape;
import dev.sluice.schemas.project.ColumnType.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Whose names and types the tables have. */
public enum Flavor {
  DATAMILL,
  MELTANO,
  PIPELINEWISE,
  /** For the sources of a project. */
  SLUICE;

  public String table(String stream) {
    List<String> parts = List.of(stream.split("-", -1));
    return storable(
        switch (this) {
          case DATAMILL -> column(stream);
          case MELTANO -> parts.get(parts.size() - 1);
          case PIPELINEWISE ->
              column(String.join("_", parts.subList(Math.min(2, parts.size() - 1), parts.size())))
                  .replace('.', '_');
          case SLUICE -> stream;
        });
  }

  String column(String field) {
    String lower = field.toLowerCase(Locale.ROOT);
    return storable(
        switch (this) {
          case DATAMILL, SLUICE -> lower.replaceAll("[^\\p{L}\\p{N}_$]", "_");
          case MELTANO -> field;
          case PIPELINEWISE -> lower;
        });
  }

  /** Returns the narrowest type that holds every value of a shape as it is. */
  Kind kind(Shape shape, boolean base16) {
    Set<Shape.Type> types = shape.types();
    if (types.isEmpty() || types.contains(Shape.Type.OBJECT) || types.contains(Shape.Type.ARRAY)) {
      return Kind.JSONB;
    }
    if (shape.isOnly(Shape.Type.BOOLEAN) || shape.isOnly(Shape.Type.INTEGER)) {
      return shape.isOnly(Shape.Type.BOOLEAN) ? Kind.BOOLEAN : Kind.BIGINT;
    }
    if (types.contains(Shape.Type.BOOLEAN)) {
      return Kind.TEXT;
    }
    if (shape.formats().stream().allMatch(format -> format.endsWith("singer.decimal"))) {
      return Kind.NUMERIC;
    }
    if (!shape.isOnly(Shape.Type.STRING)) {
      return Kind.TEXT;
    }
    // Taps offer plain text beside a time as a way out. It is taken if a value needs it.
    if (shape.formats().contains("date-time")) {
      return moment();
    }
    return switch (shape.formats().size() == 1 ? shape.formats().iterator().next() : "") {
      case "date" -> Kind.DATE;
      case "time" -> this == MELTANO || this == PIPELINEWISE ? Kind.TIME : Kind.TEXT;
      case "uuid" -> this == MELTANO || this == SLUICE ? Kind.UUID : Kind.TEXT;
      case "base16" -> base16 ? Kind.BYTEA : Kind.TEXT;
      default -> Kind.TEXT;
    };
  }

  Kind moment() {
    return this == MELTANO || this == PIPELINEWISE ? Kind.TIMESTAMP : Kind.TIMESTAMPTZ;
  }

  private static String storable(String name) {
    return name.isBlank() ? "_" : name.replaceAll("[\\x00\\p{Cs}]", "_");
  }
}
