package dev.sluice.ingest.singer.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns one JSON Schema into shapes. */
final class ShapeReader {
  /** References can make a short schema stand for billions of values. */
  private static final int MAX_REFERENCES = 20_000;

  private static final int MAX_NESTED_REFERENCES = 16;

  private final JsonNode root;
  private final Set<String> entered = new HashSet<>();
  private int references;

  ShapeReader(JsonNode root) {
    this.root = root;
  }

  Shape read(JsonNode schema) {
    Union union = new Union();
    union.add(schema, true);
    return new Shape(
        union.open ? Set.of() : union.types,
        union.formats,
        union.properties,
        union.required,
        union.items,
        union.fallback);
  }

  /** All that a value's alternatives allow. */
  private final class Union {
    final Set<Shape.Type> types = EnumSet.noneOf(Shape.Type.class);
    final Set<String> formats = new HashSet<>();
    final Map<String, Shape> properties = new LinkedHashMap<>();
    final Set<String> required = new LinkedHashSet<>();
    Optional<Shape> items = Optional.empty();
    Optional<String> fallback = Optional.empty();
    boolean open;

    /** What is {@code binding} holds for every value, and not just for one alternative. */
    void add(JsonNode schema, boolean binding) {
      if (schema.has("$ref")) {
        follow(schema.get("$ref").asText(), binding);
        return;
      }
      addTypes(schema);
      for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
        properties.merge(property.getKey(), read(property.getValue()), ShapeReader::either);
      }
      if (schema.has("items")) {
        Shape item = read(schema.get("items"));
        items = Optional.of(items.map(other -> either(other, item)).orElse(item));
      }
      if (binding) {
        schema.path("required").forEach(name -> required.add(name.asText()));
      }
      if (schema.hasNonNull("default")) {
        fallback = Optional.of(schema.get("default").toString());
      }
      schema.path("allOf").forEach(part -> add(part, binding));
      for (String keyword : List.of("anyOf", "oneOf")) {
        for (JsonNode alternative : schema.path(keyword)) {
          open |= alternative.isEmpty() && !schema.has("type");
          add(alternative, false);
        }
      }
    }

    private void addTypes(JsonNode schema) {
      JsonNode given = schema.path("type");
      List<String> names =
          (given.isArray() ? given.valueStream() : Stream.of(given)).map(JsonNode::asText).toList();
      for (Shape.Type type : Shape.Type.values()) {
        if (names.contains(type.name().toLowerCase(Locale.ROOT))) {
          types.add(type);
        }
      }
      if (given.isMissingNode() && schema.has("properties")) {
        types.add(Shape.Type.OBJECT);
      }
      if (names.contains("string")) {
        formats.add(schema.path("format").asText(schema.path("contentEncoding").asText()));
      }
    }

    /** A reference that leads elsewhere, or back to itself, allows any value. */
    private void follow(String reference, boolean binding) {
      if (!reference.startsWith("#/")
          || ++references > MAX_REFERENCES
          || entered.size() == MAX_NESTED_REFERENCES
          || !entered.add(reference)) {
        open = true;
        return;
      }
      add(root.at(reference.substring(1)), binding);
      entered.remove(reference);
    }
  }

  private static Shape either(Shape one, Shape other) {
    return one.equals(other) ? one : Shape.ANY;
  }
}
