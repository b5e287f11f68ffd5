package dev.sluice.schemas.batch;

import java.util.Optional;

/**
 * Deletes the rows that a source's dataset holds at a place in its log.
 *
 * @param line falls between the lines of its batch's rows
 */
public record Cut(long line, long time, Optional<Spared> spared) {

  /** The rows that stay: those with this canonical value in a field. */
  public record Spared(int field, String value) {}
}
