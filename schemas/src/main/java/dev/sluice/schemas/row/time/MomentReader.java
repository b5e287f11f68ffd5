package dev.sluice.schemas.row.time;

/** Reads one family of spellings. A reader serves one thread. */
public interface MomentReader {
  /**
   * Returns the parts of a cell, which hold until the next call.
   *
   * @throws java.time.DateTimeException with the reason, if the cell is spelled otherwise
   */
  Moment read(byte[] bytes, int from, int to);
}
