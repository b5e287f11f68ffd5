package dev.sluice.ingest.format;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The names of a record's fields, found whatever their case, spacing or punctuation. */
final class FieldNames {
  private final List<String> names;
  private final Map<String, List<Integer>> exact;
  private @Nullable Map<String, List<Integer>> loose;

  FieldNames(List<String> names) {
    this.names = names;
    this.exact = index(String::strip);
  }

  List<String> names() {
    return names;
  }

  boolean hasExactly(String name) {
    return exact.containsKey(name.strip());
  }

  /** Returns the positions of the fields of exactly that name, or else of those spelled alike. */
  List<Integer> find(String name, Set<String> rivals) {
    List<Integer> same = exact.get(name.strip());
    if (same != null) {
      return same;
    }
    if (loose == null) {
      loose = index(FieldNames::essence);
      loose.remove("");
    }
    List<Integer> alike = loose.get(essence(name));
    return alike == null
        ? List.of()
        : alike.stream().filter(i -> !rivals.contains(names.get(i))).toList();
  }

  /** Returns the positions for the first of its names that is present. */
  List<Integer> find(Wanted wanted) {
    return wanted.fields().stream()
        .map(field -> find(field, wanted.rivals()))
        .filter(positions -> !positions.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  String describeAmbiguity(Wanted wanted, List<Integer> positions) {
    return "fields %s all match '%s'; name exactly one under its 'from', or rename one in the file"
        .formatted(Messages.list(positions.stream().map(names::get).toList()), wanted.name());
  }

  private Map<String, List<Integer>> index(UnaryOperator<String> key) {
    Map<String, List<Integer>> index = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      index.computeIfAbsent(key.apply(names.get(i)), unused -> new ArrayList<>(1)).add(i);
    }
    return index;
  }

  static boolean alike(String one, String other) {
    String essence = essence(one);
    return one.equals(other) || (!essence.isEmpty() && essence.equals(essence(other)));
  }

  static String essence(String name) {
    String lower = Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    StringBuilder essence = new StringBuilder(lower.length());
    for (int i = 0; i < lower.length(); i = lower.offsetByCodePoints(i, 1)) {
      int c = lower.codePointAt(i);
      if (Character.isLetterOrDigit(c)) {
        essence.appendCodePoint(c);
      }
    }
    return essence.toString();
  }
}
