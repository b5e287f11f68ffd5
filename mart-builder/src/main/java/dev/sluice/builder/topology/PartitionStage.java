package dev.sluice.builder.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.builder.partition.KeyPartition;
import dev.sluice.catalog.kafka.Epoch;
import java.util.UUID;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/** Feeds a partition of {@code mutations} to its key partition. */
final class PartitionStage extends Stage {
  private final Epoch epoch;
  private @Nullable KeyPartition partition;
  private @Nullable Crew crew;

  PartitionStage(Epoch epoch) {
    this.epoch = epoch;
  }

  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    super.init(context);
    crew = Crew.join();
    partition =
        new KeyPartition(
            epoch,
            context.taskId().partition(),
            store(Epoch.Topic.STAGING),
            store(Epoch.Topic.HISTORY),
            outbox());
  }

  @Override
  public void close() {
    if (crew != null) {
      crew.leave();
      crew = null;
    }
  }

  @Override
  boolean isLastToFinish(UUID batch) {
    return requireNonNull(crew).finish(batch);
  }

  @Override
  Epoch.Topic notebook() {
    return Epoch.Topic.STAGING;
  }

  @Override
  void accept(long offset, long timestamp, byte[] record) {
    requireNonNull(partition).accept(offset, record);
  }
}
