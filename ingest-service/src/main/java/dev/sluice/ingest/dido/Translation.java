package dev.sluice.ingest.dido;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.Setting;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * A DiDo project as the text of a {@code sluice.yaml}. An import reads that same text, so it and a
 * converted project cannot differ.
 *
 * @param notes what the project asks for and does not get
 */
public record Translation(DidoConfig config, String yaml, List<String> notes) {

  /** Stands for a secret, which the environment fills in. */
  record Variable(String name) {}

  /** Translates a project, given the key that each dataset has from an earlier import. */
  static Translation of(DidoProject project, Function<String, Optional<String>> knownKey) {
    Map<String, Object> datasets = new LinkedHashMap<>();
    for (Supply supply : project.supplies()) {
      Map<String, Object> settings =
          new DatasetTranslation(project, supply).settings(knownKey.apply(supply.dataset()));
      if (datasets.put(supply.dataset(), settings) != null) {
        throw new ConfigurationException(
            "Cannot import two projects whose tables would both be named " + supply.dataset());
      }
      reportUnknownColumns(project, supply);
    }
    Map<String, Object> root = new LinkedHashMap<>();
    root.put("name", project.config().schema());
    root.put("datasets", datasets);
    return new Translation(project.config(), yaml(root), project.config().notes.all());
  }

  /** Translates a project from its files alone. */
  public static Translation of(DidoProject project) {
    return of(project, dataset -> Optional.empty());
  }

  /** Reads the text as a project, or says what is wrong with it. */
  public Project project() {
    return config.project(yaml);
  }

  /** Writes the text, in place of any file of that name. */
  public void write(Path file) {
    Reports.write(
        file,
        "# Translated from a DiDo project. Paths are relative to that project's folder.\n" + yaml);
  }

  static String yaml(Map<String, Object> root) {
    DumperOptions options = new DumperOptions();
    options.setSplitLines(false);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    return new Yaml(options).dump(escape(root));
  }

  /** Keeps a project's own text from being taken for a variable. */
  private static Object escape(Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> escaped = new LinkedHashMap<>();
      map.forEach((key, entry) -> escaped.put(key, escape(entry)));
      return escaped;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Translation::escape).toList();
    }
    if (value instanceof Variable variable) {
      return "${" + variable.name() + "}";
    }
    return value instanceof String text ? text.replaceAll("\\$\\{[^}]*}", "\\$$0") : value;
  }

  /** These sections cover all projects of a supplier, so one that has the column is enough. */
  private static void reportUnknownColumns(DidoProject project, Supply supply) {
    Predicate<String> unknown =
        name ->
            !name.equals("*")
                && !name.startsWith("<")
                && project.supplies().stream()
                    .filter(other -> other.supplier().equals(supply.supplier()))
                    .allMatch(other -> other.attribute(Sheet.normalize(name)).isEmpty());
    Handling handling = supply.handling();
    handling
        .select()
        .forEach(
            (name, values) -> {
              if (unknown.test(name)) {
                throw values.error(
                    "Cannot select rows by a column that is in none of the supplier's schema files");
              }
            });
    BiConsumer<String, Setting> report =
        (name, place) -> {
          if (unknown.test(name)) {
            project
                .config()
                .notes
                .add(
                    place,
                    "Has no effect: '" + name + "' is in none of the supplier's schema files");
          }
        };
    handling.rename().forEach(report);
    Stream.concat(
            handling.strip().stream(),
            handling.statistics().flatMap(keys -> new Keys(keys).find("columns")).stream())
        .forEach(names -> names.texts().forEach(name -> report.accept(name, names)));
  }
}
