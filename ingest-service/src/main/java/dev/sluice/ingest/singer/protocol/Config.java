package dev.sluice.ingest.singer.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.row.type.Excerpt;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A Singer program's config file. It knows which keys nobody has asked for. */
public final class Config {
  private final String name;
  private final ObjectNode values;
  private final Set<String> asked = new HashSet<>();
  private final Set<String> ignored = new TreeSet<>();

  public Config(String name, ObjectNode values) {
    this.name = name;
    this.values = values;
  }

  public static Config read(Path file) {
    return new Config(file.toString(), SingerJson.file(file));
  }

  /**
   * Merges files, of which a later one wins. As for Meltano's programs, {@code ENV} stands for the
   * variables that start with a prefix.
   */
  public static Config read(List<String> files, String prefix, Map<String, String> environment) {
    ObjectNode values = SingerJson.object();
    for (String file : files) {
      if (!file.equals("ENV")) {
        values.setAll(SingerJson.file(Path.of(file)));
        continue;
      }
      environment.forEach(
          (variable, value) -> {
            if (variable.startsWith(prefix)) {
              values.put(variable.substring(prefix.length()).toLowerCase(Locale.ROOT), value);
            }
          });
    }
    return new Config(String.join(", ", files), values);
  }

  /**
   * Returns an object, which a variable of the environment gives as text. It is empty if the key is
   * missing.
   */
  public JsonNode object(String key) {
    JsonNode value = value(key).orElseGet(SingerJson::object);
    try {
      JsonNode parsed = value.isTextual() ? SingerJson.tree(value.asText()) : value;
      if (parsed.isObject()) {
        return parsed;
      }
    } catch (UncheckedIOException e) {
      // Its message may quote a secret.
    }
    throw refuse(key, "it must be a JSON object");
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

  /** Reads a leading ~ in a path as a shell would. */
  public static String expandHome(String path) {
    return path.equals("~") || path.startsWith("~/")
        ? System.getProperty("user.home") + path.substring(1)
        : path;
  }

  /** Takes keys whose purpose is met whatever their value. */
  public void accept(String... keys) {
    asked.addAll(List.of(keys));
  }

  /** Has a key reported, whose value asks for what Sluice does not do. */
  public void ignore(String key) {
    ignored.add(key);
  }

  /** Names the keys that have had no effect, if there are any. */
  public Optional<String> unused() {
    List<String> unused =
        Stream.concat(
                values
                    .propertyStream()
                    .filter(entry -> !entry.getValue().isNull() && !asked.contains(entry.getKey()))
                    .map(Map.Entry::getKey),
                ignored.stream())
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
