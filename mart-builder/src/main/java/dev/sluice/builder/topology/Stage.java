package dev.sluice.builder.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.builder.plan.Outbox;
import dev.sluice.builder.store.SortedBytes;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import java.util.UUID;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** What both stages need of Kafka Streams: stores, sinks, and each record just once. */
abstract class Stage implements Processor<byte[], byte[], Integer, byte[]> {
  /** Sorts before every other key of the store that it shares. */
  private static final byte[] LAST_OFFSET = {0};

  private @Nullable ProcessorContext<Integer, byte[]> context;

  /** Returns the store in which the stage notes how far it has come. */
  abstract Epoch.Topic notebook();

  abstract void accept(long offset, long timestamp, byte[] record);

  /** Tells whether no other stage of this thread has yet to do its part of a batch. */
  boolean isLastToFinish(UUID batch) {
    return true;
  }

  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    this.context = context;
  }

  /**
   * Kafka forgets the offsets of a group that rests for a week, and then repeats what it has left.
   */
  @Override
  public final void process(Record<byte[], byte[]> record) {
    long offset = context().recordMetadata().orElseThrow().offset();
    SortedBytes notebook = store(notebook());
    byte[] last = notebook.get(LAST_OFFSET);
    if (last == null || offset > new ByteReader(last).readLong()) {
      accept(offset, record.timestamp(), record.value());
      notebook.put(LAST_OFFSET, new ByteWriter().putLong(offset).toArray());
    }
  }

  final ProcessorContext<Integer, byte[]> context() {
    return requireNonNull(context);
  }

  final SortedBytes store(Epoch.Topic store) {
    return new StreamsStore(context().getStateStore(store.label()));
  }

  final Outbox outbox() {
    return new Outbox() {
      @Override
      public void send(Epoch.Topic topic, int partition, byte[] record) {
        context()
            .forward(
                new Record<>(partition, record, context().currentSystemTimeMs()), Stages.to(topic));
      }

      @Override
      public void hurry(UUID batch) {
        if (isLastToFinish(batch)) {
          context().commit();
        }
      }
    };
  }
}
