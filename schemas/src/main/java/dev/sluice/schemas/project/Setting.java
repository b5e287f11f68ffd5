package dev.sluice.schemas.project;

import dev.sluice.schemas.error.ConfigurationException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A value in {@code sluice.yaml} that knows its place. Scalars are the text that was written, never
 * what YAML would make of it.
 */
public final class Setting {
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{([^}]*)}");
  private static final int MAX_ALIASES = 10_000;
  private static final int MAX_MERGE_DEPTH = 8;

  /** A map without entries. */
  static final Setting EMPTY = parse(Path.of("sluice.yaml"), "{}", Map.of());

  private record Document(Path file, Map<String, String> environment, boolean foreign) {}

  private final Document document;
  private final String path;
  private final int line;
  private final Node node;

  private Setting(Document document, String path, Node place, Node node) {
    this.document = document;
    this.path = path;
    this.line = place.getStartMark().getLine() + 1;
    this.node = node;
  }

  /** Returns the whole document. */
  static Setting parse(Path file, String yaml, Map<String, String> environment) {
    return parse(new Document(file, environment, false), yaml);
  }

  /** Reads another program's YAML: it has no variables, and of two equal keys the last counts. */
  public static Setting foreign(Path file) {
    return parse(new Document(file, Map.of(), true), ProjectFolder.text(file));
  }

  private static Setting parse(Document document, String yaml) {
    Path file = document.file();
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(MAX_ALIASES);
    Node root;
    try {
      root = new Yaml(options).compose(new StringReader(yaml));
    } catch (MarkedYAMLException e) {
      List<String> lines = yaml.lines().limit(e.getProblemMark().getLine() + 1L).toList();
      for (int i = 0; i < lines.size(); i++) {
        if (lines.get(i).matches("[ -]*([\\w-]+:)?\u00a0.*")) {
          throw new ConfigurationException(
              "%s, line %d: Cannot read the YAML: the line has a no-break space; type a plain space in its place"
                  .formatted(file, i + 1));
        }
      }
      // The parser's own message quotes the line, which may hold a password.
      throw new ConfigurationException(
          ("%s, line %d: Cannot read the YAML: %s. Indent with spaces, and put quotes around a value"
                  + " that holds any of { } [ ] : , # or starts with a sign such as * or %%")
              .formatted(
                  file,
                  e.getProblemMark().getLine() + 1,
                  e.getProblem().replaceFirst("(alias|handle|allowed:) .*", "$1")));
    } catch (YAMLException e) {
      throw new ConfigurationException(file + ": Cannot read the YAML: " + e.getMessage());
    }
    if (root == null && document.foreign()) {
      return parse(document, "{}");
    }
    if (root == null) {
      throw new ConfigurationException(file + ": The file is empty; it needs a name and datasets");
    }
    return new Setting(document, "", root, root);
  }

  public boolean isMap() {
    return node instanceof MappingNode;
  }

  /** Returns whether nothing at all follows the key. */
  public boolean isBlank() {
    return node instanceof ScalarNode scalar
        && (scalar.getValue().isEmpty() || document.foreign())
        && scalar.getTag().equals(Tag.NULL)
        && scalar.getAnchor() == null;
  }

  /** Returns whether the value is {@code null} or {@code ~}, without quotes. */
  boolean spellsNull() {
    return node.getTag().equals(Tag.NULL) && !isBlank();
  }

  /** Returns the value with its environment variables filled in. */
  public String text() {
    if (document.foreign()) {
      return written();
    }
    return VARIABLE
        .matcher(written())
        .replaceAll(
            use ->
                Matcher.quoteReplacement(
                    use.group(1).isEmpty() ? variable(use.group(2)) : use.group().substring(1)));
  }

  String nonEmptyText() {
    String text = text();
    if (text.isEmpty()) {
      throw error("The value is empty; put quotes around signs such as | and #");
    }
    return text;
  }

  public boolean flag() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw invalid("write true or false");
    };
  }

  public long number(long min, long max) {
    String digits = text().replace("_", "");
    if (digits.matches("\\d{1,18}")
        && Long.parseLong(digits) >= min
        && Long.parseLong(digits) <= max) {
      return Long.parseLong(digits);
    }
    throw invalid(
        "write a whole number from " + min + (max == Long.MAX_VALUE ? " up" : " to " + max));
  }

  /** Returns the constant that the value names, in any letter case. */
  <E extends Enum<E>> E choice(Class<E> type) {
    Map<String, E> choices = new LinkedHashMap<>();
    for (E constant : type.getEnumConstants()) {
      choices.put(constant.name().toLowerCase(Locale.ROOT), constant);
    }
    E choice = choices.get(text().toLowerCase(Locale.ROOT));
    if (choice == null) {
      throw invalid("write one of " + String.join(", ", choices.keySet()));
    }
    return choice;
  }

  /** Returns the items of a list. Any other value is a list of one. */
  public List<Setting> items() {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream().map(item -> new Setting(document, path, item, item)).toList();
    }
    return List.of(this);
  }

  public List<String> texts() {
    return items().stream().map(Setting::text).toList();
  }

  /**
   * Returns the entries of a map in the order written, and then those merged in with {@code <<}.
   */
  public Map<String, Setting> entries() {
    return entries(0);
  }

  Map<String, String> textEntries() {
    Map<String, String> texts = new LinkedHashMap<>();
    entries().forEach((key, value) -> texts.put(key, value.text()));
    return Collections.unmodifiableMap(texts);
  }

  /** Runs a check that knows nothing of the file, and gives its failure this value's place. */
  public <T> T locate(Supplier<T> check) {
    try {
      return check.get();
    } catch (ConfigurationException e) {
      throw error(e.getMessage());
    }
  }

  /** Converts the value. A failure shows it as written, since a variable may hold a secret. */
  public <T> T as(Function<String, T> converter) {
    String text = nonEmptyText();
    try {
      return converter.apply(text);
    } catch (ConfigurationException e) {
      throw error(e.getMessage().replace(text.strip(), written().strip()));
    }
  }

  public ConfigurationException invalid(String mend) {
    return error("Cannot use '" + written() + "': " + mend);
  }

  ConfigurationException unsupported(String what) {
    return error(what + " is not supported by this release of Sluice");
  }

  public ConfigurationException error(String message) {
    return new ConfigurationException(describe(message));
  }

  /** Puts the value's place in front of a message. */
  public String describe(String message) {
    return document.file()
        + ", line "
        + line
        + (path.isEmpty() ? "" : ", " + path)
        + ": "
        + message;
  }

  private Map<String, Setting> entries(int mergeDepth) {
    if (!(node instanceof MappingNode map)) {
      throw error("Expected a map here, written as 'key: value' with a space after the colon");
    }
    if (mergeDepth > MAX_MERGE_DEPTH) {
      throw error("Cannot merge maps with << more than " + MAX_MERGE_DEPTH + " deep");
    }
    Map<String, Setting> entries = new LinkedHashMap<>();
    List<Setting> merged = new ArrayList<>();
    for (NodeTuple entry : withTypesRejoined(map.getValue())) {
      Node keyNode = entry.getKeyNode();
      if (keyNode.getTag().equals(Tag.MERGE)) {
        merged.addAll(new Setting(document, path, keyNode, entry.getValueNode()).items());
        continue;
      }
      String key = new Setting(document, path, keyNode, keyNode).written();
      Setting value =
          new Setting(
              document, path.isEmpty() ? key : path + "." + key, keyNode, entry.getValueNode());
      Setting earlier = entries.put(key, value);
      if (earlier != null && !document.foreign()) {
        throw value.error(
            "The key is already given on line " + earlier.line + "; remove one of them");
      }
    }
    merged.forEach(base -> base.entries(mergeDepth + 1).forEach(entries::putIfAbsent));
    return entries;
  }

  /** Inside braces, YAML ends {@code numeric(10,2)} at its comma and takes the rest for a key. */
  private static List<NodeTuple> withTypesRejoined(List<NodeTuple> parsed) {
    List<NodeTuple> entries = new ArrayList<>();
    for (NodeTuple entry : parsed) {
      int last = entries.size() - 1;
      if (last >= 0
          && entries.get(last).getValueNode() instanceof ScalarNode head
          && entry.getKeyNode() instanceof ScalarNode tail
          && entry.getValueNode().getTag().equals(Tag.NULL)
          && (head.getValue() + "," + tail.getValue()).matches("\\w+ ?\\( *\\d+,\\d+ *\\)")) {
        Node whole =
            new ScalarNode(
                Tag.STR,
                head.getValue() + "," + tail.getValue(),
                head.getStartMark(),
                tail.getEndMark(),
                head.getScalarStyle());
        entries.set(last, new NodeTuple(entries.get(last).getKeyNode(), whole));
      } else {
        entries.add(entry);
      }
    }
    return entries;
  }

  private String written() {
    if (!(node instanceof ScalarNode scalar)) {
      throw error("Expected a single value here; put quotes around text that starts with { or [");
    }
    if (!scalar.getTag().startsWith(Tag.PREFIX)) {
      throw error("Put quotes around a value that starts with !");
    }
    return scalar.getValue();
  }

  private String variable(String name) {
    if (!name.matches("\\w+")) {
      throw error("Write an environment variable as ${NAME}, and a literal ${ as $${");
    }
    String value = document.environment().get(name);
    if (value == null) {
      throw error("The environment variable " + name + " is not set");
    }
    return value;
  }
}
