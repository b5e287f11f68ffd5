package dev.sluice.ingest.dido;

import static java.util.stream.Collectors.joining;

import com.google.re2j.Pattern;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.row.Normalizer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns a row of a schema file, and what the delivery file says about it, into a column's settings.
 */
final class ColumnTranslation {
  private static final String NOT_NULL = "(?i)\\bNOT\\s+NULL\\b";

  /** The usual rule that moves a minus sign to the front. */
  private static final String TRAILING_MINUS = "\\^?\\(\\.[*+]\\)-\\$?";

  private final Attribute attribute;
  private final Notes notes;
  private final Map<String, Object> settings = new LinkedHashMap<>();

  private ColumnTranslation(Attribute attribute, Notes notes) {
    this.attribute = attribute;
    this.notes = notes;
  }

  /**
   * Returns the keys of a column.
   *
   * @param headerNames the fields of the files at hand
   */
  static Map<String, Object> of(
      Attribute attribute, Handling handling, Set<String> headerNames, Notes notes) {
    ColumnTranslation column = new ColumnTranslation(attribute, notes);
    column.settings.put("type", attribute.type().toString());
    column.name(headerNames);
    column.settings.put("optional", true);
    if (attribute.isText() && !strips(handling, attribute)) {
      column.settings.put("strip", false);
    }
    handling.rename().entrySet().stream()
        .filter(entry -> selects(entry.getKey(), attribute) && !entry.getValue().isBlank())
        .reduce((earlier, later) -> later)
        .ifPresent(entry -> column.rename(new Keys(entry.getValue())));
    column.rules();
    return column.settings;
  }

  /** Tells whether a key of {@code RENAME_DATA} covers a column. */
  static boolean selects(String selector, Attribute attribute) {
    return selector.startsWith("<")
        ? selector.equals("<" + attribute.cell("datatype") + ">")
        : Sheet.normalize(selector).equals(attribute.name());
  }

  private static boolean strips(Handling handling, Attribute attribute) {
    return handling.strip().stream()
        .flatMap(names -> names.texts().stream())
        .anyMatch(name -> name.equals("*") || selects(name, attribute));
  }

  /**
   * DiDo drops leading digits and accented letters from names, where Sluice only ignores
   * punctuation.
   */
  private void name(Set<String> headerNames) {
    List<String> others =
        Stream.concat(Stream.of(attribute.spelling()), headerNames.stream())
            .filter(
                name ->
                    Sheet.normalize(name).equals(attribute.name())
                        && !letters(name).equalsIgnoreCase(letters(attribute.name())))
            .distinct()
            .toList();
    if (!others.isEmpty()) {
      settings.put("from", Stream.concat(Stream.of(attribute.name()), others.stream()).toList());
    }
  }

  private static String letters(String name) {
    return name.replaceAll("[^\\p{L}\\p{Nd}]", "");
  }

  private void rename(Keys keys) {
    boolean regex = keys.flag("re", false);
    Map<String, Object> rules = new LinkedHashMap<>();
    keys.take(key -> true)
        .forEach(
            (old, value) -> {
              String replacement = value.isBlank() ? "" : value.text();
              if (!regex) {
                rules.put(old, replacement);
              } else if (!isNeedless(old, replacement)) {
                String pattern = value.locate(() -> PythonRegex.pattern(old));
                rules.put(pattern, PythonRegex.replacement(replacement));
              }
            });
    if (!rules.isEmpty()) {
      settings.put(regex ? "rewrite" : "rename", rules);
    }
    if (regex && rules.size() > 1) {
      settings.put("chain", false);
    }
  }

  /** Numbers may end in a minus anyway, and the rule would spoil an exponent such as 1E-3. */
  private boolean isNeedless(String regex, String replacement) {
    return regex.matches(TRAILING_MINUS)
        && replacement.equals("-\\1")
        && isNumber()
        && attribute.domain() != Attribute.Domain.REGEX;
  }

  private boolean isNumber() {
    return !attribute.isText() && accepts(List.of("-1"));
  }

  private void rules() {
    String constraints = attribute.cell("constraints");
    String others = constraints.replaceAll(NOT_NULL, "").strip();
    boolean required = !others.equals(constraints);
    if (!others.isEmpty() && !others.equalsIgnoreCase("NULL")) {
      note("The constraint '" + others + "' is not enforced; only NOT NULL is");
    }
    Map<String, Object> domain = domain(attribute.cell("domein"));
    // Empty text is no NULL, so Postgres takes it from DiDo.
    boolean warns = !domain.isEmpty() || (required && attribute.isText());
    if (required) {
      settings.put("required", warns && !attribute.isText() ? "always" : true);
    }
    settings.putAll(domain);
    if (warns) {
      settings.put("warn", true);
    }
  }

  private Map<String, Object> domain(String rule) {
    return switch (attribute.domain()) {
      case NONE -> Map.of();
      case LIST -> list(rule);
      case REGEX -> regex(rule.substring("re:".length()).strip());
      case RANGE -> range(Stream.of(rule.split(":", -1)).map(String::strip).toList());
      case UNKNOWN -> unchecked("it is no [list], re: pattern or min:max");
    };
  }

  private Map<String, Object> list(String rule) {
    List<String> items =
        Stream.of(rule.substring(1, Math.max(1, rule.length() - 1)).split(",", -1))
            .map(item -> item.replaceAll("^[\\s'\"]+|[\\s'\"]+$", ""))
            .toList();
    List<String> values = items.stream().filter(item -> accepts(List.of(item))).toList();
    if (values.isEmpty()) {
      note(
          "The domein %s is a list with no %s in it, so every value gets a warning. A range is written min:max"
              .formatted(rule, attribute.type()));
      return Map.of("pattern", items.stream().map(Pattern::quote).collect(joining("|")));
    }
    return attribute.isText() ? pair("values", values, "separator", ",") : Map.of("values", values);
  }

  private Map<String, Object> regex(String python) {
    try {
      return Map.of("pattern", PythonRegex.atStart(python));
    } catch (ConfigurationException e) {
      return unchecked(e.getMessage());
    }
  }

  private Map<String, Object> range(List<String> bounds) {
    Column.Rules range =
        new Column.Rules(
            false,
            Optional.of(bounds.get(0)),
            Optional.of(bounds.get(1)),
            List.of(),
            Optional.empty(),
            true);
    return holds(range)
        ? pair("min", bounds.get(0), "max", bounds.get(1))
        : unchecked("it is no range of the type " + attribute.type());
  }

  private boolean accepts(List<String> values) {
    return holds(
        new Column.Rules(
            false, Optional.empty(), Optional.empty(), values, Optional.empty(), true));
  }

  /** Tells whether Sluice can hold values of the column's type against a rule. */
  private boolean holds(Column.Rules rules) {
    Column column =
        new Column(
            attribute.name(),
            attribute.type(),
            List.of(),
            Optional.empty(),
            true,
            true,
            Optional.empty(),
            Column.Cleaning.DEFAULT,
            rules);
    try {
      Normalizer.validate(column, DidoConfig.ZONE);
      return true;
    } catch (ConfigurationException e) {
      return false;
    }
  }

  private Map<String, Object> unchecked(String reason) {
    note("The domein '" + attribute.cell("domein") + "' is not checked: " + reason);
    return Map.of();
  }

  private void note(String message) {
    notes.add(attribute.place() + ", " + attribute.name() + ": " + message);
  }

  private static Map<String, Object> pair(
      String key, Object value, String secondKey, Object secondValue) {
    Map<String, Object> pair = new LinkedHashMap<>();
    pair.put(key, value);
    pair.put(secondKey, secondValue);
    return pair;
  }
}
