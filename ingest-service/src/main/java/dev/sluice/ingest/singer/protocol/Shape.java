package dev.sluice.ingest.singer.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a JSON Schema of any draft says about a value, with references followed and alternatives
 * united. Bounds, lengths and {@code multipleOf} are left out: they never decide what is stored.
 *
 * @param types what the value may be besides null; empty if the schema does not say
 * @param formats the format or content encoding of each alternative that is a string, or ""
 * @param fallback the JSON of its {@code default}
 */
public record Shape(
    Set<Type> types,
    Set<String> formats,
    Map<String, Shape> properties,
    Set<String> required,
    Optional<Shape> items,
    Optional<String> fallback) {
  public static final Shape ANY =
      new Shape(Set.of(), Set.of(), Map.of(), Set.of(), Optional.empty(), Optional.empty());

  /** The types of JSON Schema. */
  public enum Type {
    BOOLEAN,
    INTEGER,
    NUMBER,
    STRING,
    OBJECT,
    ARRAY
  }

  public static Shape of(JsonNode schema) {
    return new ShapeReader(schema).read(schema);
  }

  public boolean isOnly(Type type) {
    return types.equals(Set.of(type));
  }

  /** Tells whether the value is an object whose fields can be columns. */
  public boolean hasFields() {
    return isOnly(Type.OBJECT) && !properties.isEmpty();
  }
}
