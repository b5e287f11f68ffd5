package dev.sluice.schemas.batch;

import java.util.Optional;

/**
 * What only the key partitions can know about a batch.
 *
 * @param duplicates rows that repeat a key with other values
 * @param tableRows the rows that the table holds at the delivery's time
 * @param missing those of them that the delivery lacks
 * @param hotKey a key with more rows than a partition can hold in memory
 */
public record Findings(long duplicates, long tableRows, long missing, Optional<String> hotKey) {
  public static final Findings NONE = new Findings(0, 0, 0, Optional.empty());

  public Findings plus(Findings other) {
    return new Findings(
        duplicates + other.duplicates, tableRows + other.tableRows, missing + other.missing, hotKey.or(other::hotKey));
  }
}
