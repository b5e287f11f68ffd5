package dev.sluice.schemas.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.error.ConfigurationException;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Which names Postgres and Kafka can take as they are, with all that Sluice derives from them. */
final class NameRules {
  private static final int MAX_BYTES = 63;
  private static final List<String> DERIVED_SUFFIXES =
      List.of("_history", "_as_of", "_snapshot", "_pkey");
  static final Set<String> TAKEN_COLUMNS =
      Set.of(
          "_valid_from",
          "_valid_to",
          "_delivery",
          "tableoid",
          "xmin",
          "cmin",
          "xmax",
          "cmax",
          "ctid");

  private NameRules() {}

  static String project(String name) {
    checkPlain(name, MAX_BYTES - "_meta".length());
    if (name.equals("information_schema") || name.endsWith("_meta")) {
      throw refuse(name, "information_schema is Postgres's own, and names in _meta hold ledgers");
    }
    return name;
  }

  /** Checks the name of a dataset or a mart against those of the project's datasets. */
  static String table(String name, Collection<String> datasets) {
    checkPlain(name, MAX_BYTES - "_snapshot".length());
    for (String dataset : datasets) {
      if (DERIVED_SUFFIXES.stream().anyMatch(suffix -> name.equals(dataset + suffix))) {
        throw refuse(name, "it is kept for the dataset '" + dataset + "'; choose another");
      }
    }
    return name;
  }

  /** Checks the name that a source's table would take, against all datasets and marts. */
  static void discovered(
      String name, Discovery discovery, Collection<String> datasets, Collection<String> marts) {
    try {
      table(name, datasets);
      datasets.forEach(other -> table(other, List.of(name)));
      marts.forEach(mart -> table(mart, List.of(name)));
      if (marts.contains(name)) {
        throw refuse(name, "a mart has it");
      }
    } catch (ConfigurationException e) {
      throw new ConfigurationException(
          "Cannot load %s of the source %s. %s. Leave it out, or read it through a source with another 'prefix'"
              .formatted(discovery.origin(), discovery.source(), e.getMessage()),
          e);
    }
  }

  static String source(String name) {
    if (!name.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,62}")) {
      throw refuse(name, "use up to 63 of the letters a to z, digits, underscores and hyphens");
    }
    return name;
  }

  static String prefix(String prefix) {
    return table(prefix, List.of());
  }

  static String column(String name) {
    if (name.isBlank() || name.indexOf('\0') >= 0 || name.getBytes(UTF_8).length > MAX_BYTES) {
      throw refuse(
          name, "a column's name is text of 1 to 63 bytes; name the file's field under 'from'");
    }
    if (TAKEN_COLUMNS.contains(name)) {
      throw refuse(
          name, "every table has that column; choose another, and name the field under 'from'");
    }
    return name;
  }

  private static void checkPlain(String name, int maxLength) {
    if (!name.matches("[a-z0-9][a-z0-9_]*")) {
      throw refuse(
          name, "use the lower-case letters a to z, digits and, after the first, underscores");
    }
    if (name.length() > maxLength) {
      throw refuse(name, "shorten it to " + maxLength + " characters");
    }
    if (name.startsWith("pg_")) {
      throw refuse(name, "names that start with pg_ are Postgres's own");
    }
  }

  private static ConfigurationException refuse(String name, String reason) {
    return new ConfigurationException("Cannot use the name '" + name + "': " + reason);
  }
}
