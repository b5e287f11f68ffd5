package dev.sluice.builder.store;

import dev.sluice.builder.plan.HashRange;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.builder.plan.Steps;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.codec.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The rows of batches that are not decided yet, in slices by hash range.
 *
 * <p>A slice's key is its batch, the end of its range, its fineness and its record's offset. Steps
 * run in hash order and remove the slices that end in them, so none reads past removed entries.
 */
public final class Staging {
  private static final int VERSION = 1;

  private final SortedBytes store;

  public Staging(SortedBytes store) {
    this.store = store;
    // Slices of a later format would be overlooked, and their batch applied without them.
    store.scan(
        new byte[] {VERSION + 1},
        new byte[] {-1},
        (key, slice) -> {
          Envelope.checkVersion(new ByteReader(key), VERSION, "the staged rows");
          return false;
        });
  }

  public void add(UUID batch, int sliceBits, long offset, byte[] rows) {
    StagedRow.slice(rows, sliceBits)
        .forEach(
            (part, slice) ->
                store.put(
                    prefix(batch, HashRange.part(sliceBits, part).to())
                        .put(sliceBits)
                        .putLong(offset)
                        .toArray(),
                    slice.toArray()));
  }

  /** Hands over the rows of one step, in no particular order. */
  public void read(Plan plan, HashRange range, Consumer<StagedRow> action) {
    BiConsumer<byte[], byte[]> unpack = (key, slice) -> StagedRow.read(slice, range, action);
    forEachEndingIn(plan.batch(), range, unpack);
    // Slices that are coarser than the steps may reach beyond this one.
    for (int bits = 0; bits <= plan.steps().sliceBits(); bits += Steps.SLICE_STRIDE) {
      long end = HashRange.part(bits, HashRange.partOf(bits, range.from())).to();
      if (end > range.to()) {
        store.forEach(
            prefix(plan.batch(), end).put(bits).toArray(),
            prefix(plan.batch(), end).put(bits + 1).toArray(),
            unpack);
      }
    }
  }

  /** Removes the slices that no step after this one needs. */
  public void release(UUID batch, HashRange range) {
    List<byte[]> keys = new ArrayList<>();
    forEachEndingIn(batch, range, (key, slice) -> keys.add(key));
    keys.forEach(store::remove);
  }

  private void forEachEndingIn(UUID batch, HashRange range, BiConsumer<byte[], byte[]> action) {
    store.forEach(
        prefix(batch, range.from() + 1).toArray(), prefix(batch, range.to() + 1).toArray(), action);
  }

  private static ByteWriter prefix(UUID batch, long end) {
    return new ByteWriter()
        .put(VERSION)
        .putLong(batch.getMostSignificantBits())
        .putLong(batch.getLeastSignificantBits())
        .putLong(end);
  }
}
