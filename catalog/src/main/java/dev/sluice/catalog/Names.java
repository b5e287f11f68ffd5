package dev.sluice.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.schemas.project.Definition;
import java.util.List;
import java.util.UUID;

/**
 * What a project's objects are called in Postgres. Every name is returned quoted, ready for SQL.
 */
public record Names(String project) {
  public static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  /** Returns the quoted names of fields, separated by commas. */
  public static String list(List<Definition.Field> fields) {
    return fields.stream().map(field -> quote(field.name())).collect(joining(", "));
  }

  /** Returns 32 hex digits that stand for a text in a name. */
  public static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
  }

  /** Returns, unquoted, the schema of the ledger and of Sluice's own tables. */
  public String metaSchema() {
    return project + "_meta";
  }

  /** Returns a dataset's table of current rows, or a mart. */
  public String table(String name) {
    return quote(project) + "." + quote(name);
  }

  /** Returns the view that unites a dataset's current and closed versions. */
  public String history(String dataset) {
    return table(dataset + "_history");
  }

  /** Returns the name, without a schema, of a dataset's primary key and of its index. */
  public String primaryKey(String dataset) {
    return quote(dataset + "_pkey");
  }

  public String snapshot(String dataset) {
    return table(dataset + "_snapshot");
  }

  public String asOf(String dataset) {
    return table(dataset + "_as_of");
  }

  /** Returns the table of a dataset's closed versions. No table of the ledger ends as these do. */
  public String closed(String dataset) {
    return meta(dataset + "_closed");
  }

  public String meta(String table) {
    return quote(metaSchema()) + "." + quote(table);
  }
}
