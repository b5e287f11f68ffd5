package dev.sluice.ingest.singer.load;

import dev.sluice.ingest.singer.table.TableStyle;

/**
 * What a load does with a tap's messages.
 *
 * @param emptyTables whether a stream without rows gets a table
 * @param hardDelete whether a record with {@code _sdc_deleted_at} deletes its row, or marks it
 * @param validate whether a record has to have the required fields, and the types of its schema
 * @param toleratedRecords how many invalid records may come before the load stops
 * @param batchRows after how many rows a commit is due
 * @param keepsState whether the state is stored with the rows, for the next run
 */
public record LoadRules(
    TableStyle style,
    boolean emptyTables,
    boolean hardDelete,
    Activation activation,
    boolean validate,
    long toleratedRecords,
    int batchRows,
    boolean keepsState) {
  /** For the sources of a project. */
  public static final LoadRules SOURCE =
      new LoadRules(
          TableStyle.SLUICE,
          true,
          true,
          Activation.DELETES,
          false,
          Long.MAX_VALUE,
          Integer.MAX_VALUE,
          true);

  /** What ACTIVATE_VERSION does to the rows of other versions. */
  public enum Activation {
    DELETES,
    MARKS,
    IGNORED
  }
}
