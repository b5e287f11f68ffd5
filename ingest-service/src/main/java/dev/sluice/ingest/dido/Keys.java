package dev.sluice.ingest.dido;

import dev.sluice.schemas.project.Setting;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A map in one of DiDo's files. It knows which keys nobody asked for, so that none goes unreported.
 */
final class Keys {
  private final Setting whole;
  private final Map<String, Setting> entries = new LinkedHashMap<>();
  private final Set<String> asked = new HashSet<>();

  Keys(Setting whole) {
    this.whole = whole;
    entries.putAll(entriesOf(whole));
  }

  /** DiDo's sections may be left empty. */
  static Map<String, Setting> entriesOf(Setting map) {
    return map.isBlank() ? Map.of() : map.entries();
  }

  /** Tells whether a list of names is {@code '*'} or {@code ['*']}, or else holds the name. */
  static boolean covers(Setting names, String name) {
    return names.texts().contains("*") || names.texts().contains(name);
  }

  /** Takes the entries of another map in place of its own. */
  Keys overriddenBy(Keys other) {
    entries.putAll(other.entries);
    return this;
  }

  /** Takes the entries of another map where it has none itself. */
  Keys withDefaults(Map<String, Setting> defaults) {
    defaults.forEach(entries::putIfAbsent);
    return this;
  }

  /** Returns the value under the first of a key's spellings that has one. */
  Optional<Setting> find(String... spellings) {
    asked.addAll(List.of(spellings));
    return Stream.of(spellings)
        .map(entries::get)
        .filter(value -> value != null && !value.isBlank())
        .findFirst();
  }

  Setting require(String key) {
    return find(key).orElseThrow(() -> whole.error("The key '" + key + "' is missing; add it"));
  }

  Optional<String> text(String... spellings) {
    return find(spellings).map(Setting::text);
  }

  boolean flag(String key, boolean otherwise) {
    return find(key).map(Setting::flag).orElse(otherwise);
  }

  Map<String, Setting> entries(String key) {
    return find(key).map(Keys::entriesOf).orElse(Map.of());
  }

  /** Takes the keys that fit a test out of those that nobody asked for. */
  Map<String, Setting> take(Predicate<String> test) {
    Map<String, Setting> taken = new LinkedHashMap<>(entries);
    taken.keySet().removeIf(key -> asked.contains(key) || !test.test(key));
    asked.addAll(taken.keySet());
    return taken;
  }

  /** Reads a map below this one, and reports the keys that are left in it. */
  <T> Optional<T> read(String key, Notes notes, Function<Keys, T> reader) {
    return find(key)
        .map(Keys::new)
        .map(
            keys -> {
              T result = reader.apply(keys);
              keys.reportRest(notes);
              return result;
            });
  }

  /** Reports those of some keys that are set, and why they do nothing. */
  void reportIdle(Notes notes, String reason, String... keys) {
    Stream.of(keys)
        .flatMap(key -> find(key).stream())
        .forEach(value -> notes.add(value, "Has no effect: " + reason));
  }

  void reportRest(Notes notes) {
    take(key -> true)
        .values()
        .forEach(value -> notes.add(value, "Has no effect: DiDo has no such key here"));
  }
}
