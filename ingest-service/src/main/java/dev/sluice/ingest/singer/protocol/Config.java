package dev.sluice.ingest.singer.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.row.type.Excerpt;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A Singer program's config file. It knows which keys nobody has asked for. */
public final class Config {
  private final String name;
  private final ObjectNode values;
  private final Set<String> asked = new HashSet<>();

  public Config(String name, ObjectNode values) {
    this.name = name;
    this.values = values;
  }

  public static Config read(Path file) {
    return new Config(file.toString(), SingerJson.file(file));
  }

  /** Returns a key's value, unless it is missing or null. */
  public Optional<JsonNode> value(String key) {
    asked.add(key);
    return Optional.ofNullable(values.get(key)).filter(value -> !value.isNull());
  }

  public Optional<String> text(String key) {
    Optional<JsonNode> value = value(key);
    if (value.isPresent() && value.get().isContainerNode()) {
      throw refuse(key, "it must be text");
    }
    return value.map(JsonNode::asText);
  }

  public String required(String key) {
    return text(key).orElseThrow(() -> refuse(key, "it is missing"));
  }

  /** Reads a boolean, or its name as text. */
  public boolean flag(String key, boolean otherwise) {
    String text = text(key).orElse(Boolean.toString(otherwise));
    if (!text.matches("(?i)true|false")) {
      throw refuse(key, Excerpt.of(text) + " is neither true nor false");
    }
    return Boolean.parseBoolean(text);
  }

  public int number(String key, int otherwise) {
    String text = text(key).orElse(Integer.toString(otherwise));
    if (!text.matches("\\d{1,18}")) {
      throw refuse(key, Excerpt.of(text) + " is not a whole number of 0 or more");
    }
    return (int) Math.min(Long.parseLong(text), Integer.MAX_VALUE);
  }

  /** Takes keys whose purpose is met whatever their value. */
  public void accept(String... keys) {
    asked.addAll(List.of(keys));
  }

  /** Names the keys that have had no effect, if there are any. */
  public Optional<String> unused() {
    List<String> unused =
        values.properties().stream()
            .filter(entry -> !entry.getValue().isNull() && !asked.contains(entry.getKey()))
            .map(Map.Entry::getKey)
            .toList();
    return unused.isEmpty()
        ? Optional.empty()
        : Optional.of(
            name + ": ignored, since Sluice has no such setting: " + String.join(", ", unused));
  }

  public ConfigurationException refuse(String key, String reason) {
    return new ConfigurationException("Cannot use '%s' of %s: %s".formatted(key, name, reason));
  }
}
