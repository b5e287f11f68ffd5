package dev.sluice.ingest.cdc;

import dev.sluice.schemas.project.Discovery;
import java.util.List;

/**
 * A table as a source database's catalog has it.
 *
 * @param identity the columns by which the log names a row that is updated or deleted. If there are
 *     none, the log holds only the table's inserts
 * @param unlogged counts the updates and deletes that the log does not hold
 * @param traits what its values rest on that the log does not show, as lists that normally only
 *     grow at their ends
 * @param remarks what the user should know about how it is read
 */
public record SourceTable(
    String schema,
    String name,
    List<Discovery.Field> fields,
    List<String> key,
    List<String> identity,
    long unlogged,
    List<List<Trait>> traits,
    List<String> remarks) {

  /**
   * A column, a partition or the like.
   *
   * @param harmless whether it can be added without changing any row
   */
  public record Trait(String text, boolean harmless) {}

  public String origin() {
    return schema + "." + name;
  }

  public Discovery discovery(String source) {
    return new Discovery(source, origin(), name, fields, key);
  }

  SourceTable ignoringUnlogged() {
    return new SourceTable(schema, name, fields, key, identity, 0, traits, remarks);
  }
}
