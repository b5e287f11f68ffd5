package dev.sluice.schemas.row;

import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.Instruction;
import java.util.Optional;

/**
 * Receives rows as canonical {@code COPY} text, without a line end: one cell for each field of the
 * definition, spelled as Postgres prints it in UTC. {@code \N} is NULL, and {@code \U} is a cell
 * that the row leaves as it was. The buffers are reused after each call.
 */
public interface RowHandler {
  /**
   * Takes a good row. Of a delete, only the key's cells are set.
   *
   * @param timeMicros the value of the dataset's time column, or {@link Micros#NEVER}
   */
  void accept(long line, Instruction instruction, long timeMicros, ByteWriter row);

  /**
   * Takes a bad row.
   *
   * @param key a row in which only the key's cells are set, if there is a key and it can be read
   */
  void reject(Reject reject, Optional<ByteWriter> key);

  /** Takes a broken rule that only warns. The row itself follows. */
  void warn(Reject warning);
}
