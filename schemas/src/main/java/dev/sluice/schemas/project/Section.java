package dev.sluice.schemas.project;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** A map in {@code sluice.yaml} whose keys are fixed. Any other key is an error. */
final class Section {
  private final Setting whole;
  private final Map<String, Setting> entries;

  Section(Setting whole, List<String> known) {
    this.whole = whole;
    this.entries = whole.entries();
    entries.forEach(
        (key, value) -> {
          if (!known.contains(key)) {
            throw value.error("Unknown key '" + key + "'. " + suggest(key, known));
          }
        });
  }

  /** Returns a sentence that names the nearest of the known words, and then all of them. */
  static String suggest(String word, List<String> known) {
    String lower = word.toLowerCase(Locale.ROOT);
    Comparator<String> byDistance =
        Comparator.comparing((String other) -> lower.length() < 3 || !other.contains(lower))
            .thenComparing(other -> LevenshteinDistance.getDefaultInstance().apply(lower, other));
    return "Did you mean '%s'? The choices are: %s"
        .formatted(Collections.min(known, byDistance), String.join(", ", known));
  }

  /** Returns a key's value. A key with nothing after it counts as not given. */
  Optional<Setting> find(String key) {
    return Optional.ofNullable(entries.get(key)).filter(value -> !value.isBlank());
  }

  Setting require(String key) {
    return find(key).orElseThrow(() -> whole.error("The key '" + key + "' is missing; add it"));
  }

  Optional<String> text(String key) {
    return find(key).map(Setting::nonEmptyText);
  }

  boolean flag(String key, boolean otherwise) {
    return find(key).map(Setting::flag).orElse(otherwise);
  }

  /** Returns a list that may be left out, but not be empty. */
  List<String> texts(String key) {
    Optional<Setting> list = find(key);
    if (list.isPresent() && list.get().items().isEmpty()) {
      throw list.get().error("The list is empty; fill it or remove the key");
    }
    return list.map(Setting::texts).orElse(List.of());
  }

  Map<String, String> textEntries(String key) {
    return find(key).map(Setting::textEntries).orElse(Map.of());
  }
}
