package dev.sluice.schemas.batch;

import java.util.Optional;

/**
 * Deletes the rows that a source's dataset holds at a place in its log.
 *
 * @param line falls between the lines of its batch's rows
 */
public record Cut(long line, long time, Optional<Spared> spared) {

  /**
   * The rows that stay: those with this canonical value in a field.
   *
   * @param mark a field. If there is one, the other rows stay too, and it gets the cut's time
   *     unless it has a value
   */
  public record Spared(int field, String value, Optional<Integer> mark) {}
}
