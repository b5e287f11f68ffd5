package dev.sluice.builder.plan;

import dev.sluice.schemas.batch.BatchRecord;

/**
 * How a key partition divides a batch's work into equal hash ranges, one for each record, so that
 * memory and the time between two commits are bounded whatever the size of batch and table.
 *
 * @param bits there are 2^bits steps
 * @param sliceBits the finest slices in which the batch's rows are staged
 * @param scan whether to read all of the dataset's state, and not look up the batch's keys
 */
public record Steps(int bits, int sliceBits, boolean scan) {
  private static final long STEP_BYTES = 4 << 20;
  private static final long SLICE_BYTES = 8 << 20;
  private static final int FIRST_SLICE_BITS = 4;

  /** Slices get finer by this many bits at a time. */
  public static final int SLICE_STRIDE = 2;

  /** A batch of less than this part of its dataset is cheaper to look up key by key. */
  private static final int SCAN_RATIO = 32;

  /**
   * Plans a batch, given the bytes that it and its dataset take in one partition.
   *
   * @param everyKey whether it concerns keys that it has no rows for
   */
  public static Steps of(long stagedBytes, long storedBytes, boolean everyKey) {
    boolean scan = everyKey || (stagedBytes > BatchRecord.TARGET_BYTES / SCAN_RATIO && stagedBytes * SCAN_RATIO > storedBytes);
    long bytes = Math.max(stagedBytes, scan ? storedBytes : 0);
    return new Steps(Long.SIZE - Long.numberOfLeadingZeros(bytes / STEP_BYTES), sliceBits(stagedBytes), scan);
  }

  /**
   * Returns how finely to slice rows that follow so many staged bytes. A batch's size is unknown
   * until it ends, so slices get finer as it grows: none is ever much larger than a step.
   */
  public static int sliceBits(long stagedBytes) {
    int bits = stagedBytes == 0 ? 0 : FIRST_SLICE_BITS;
    while (stagedBytes >> bits > SLICE_BYTES) {
      bits += SLICE_STRIDE;
    }
    return bits;
  }

  public int count() {
    return 1 << bits;
  }

  public HashRange range(int step) {
    return HashRange.part(bits, step);
  }
}
