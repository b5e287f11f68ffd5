package dev.sluice.builder.write;

import static java.util.Objects.requireNonNull;

import dev.sluice.builder.history.Change;
import dev.sluice.builder.plan.ChangeRecord;
import dev.sluice.builder.plan.Plan;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.Envelope;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads a track's partitions of {@code changes}, one whole batch at a time. */
final class ChangeFeed implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final List<Part> parts;

  /** The parts of the open span that have not been opened. */
  private int partsToCome;

  /** One key partition's share of the feed. */
  private static final class Part {
    final TopicPartition partition;
    final Deque<ConsumerRecord<byte[], byte[]>> unread = new ArrayDeque<>();
    long nextOffset;

    /** The open batch, until this partition has reached its end. */
    @Nullable UUID batch;

    Part(TopicPartition partition) {
      this.partition = partition;
    }

    /** Returns the plan of a record that must begin a batch: the open one, if there is one. */
    Plan opening(Envelope<ChangeRecord> record) {
      if (record.header() instanceof ChangeRecord.Open open
          && (batch == null || batch.equals(open.plan().batch()))) {
        return open.plan();
      }
      throw new IllegalStateException(
          "The key partitions disagree on the batch in "
              + partition
              + " near offset "
              + nextOffset);
    }

    Envelope<ChangeRecord> take() {
      ConsumerRecord<byte[], byte[]> record = unread.remove();
      nextOffset = record.offset() + 1;
      return Envelope.open(record.value(), ChangeRecord.class);
    }
  }

  ChangeFeed(Cluster cluster, Epoch epoch, int track) {
    parts =
        IntStream.range(0, epoch.keyPartitions())
            .mapToObj(i -> new Part(epoch.changes(track, i)))
            .toList();
    consumer = cluster.consumer();
    consumer.assign(parts.stream().map(part -> part.partition).toList());
  }

  void seek(Map<TopicPartition, Long> positions) {
    partsToCome = 0;
    for (Part part : parts) {
      part.unread.clear();
      part.batch = null;
      part.nextOffset = requireNonNull(positions.get(part.partition));
      consumer.seek(part.partition, part.nextOffset);
    }
  }

  /** Waits briefly for the next batch, and opens it as soon as one key partition has begun it. */
  Optional<Plan> open() {
    Optional<Plan> plan = openBatch();
    plan.ifPresent(first -> partsToCome = first.standings().size() - 1);
    return plan;
  }

  /**
   * Passes over the rest of the open batch, and opens the next part of its span if there is one.
   */
  Optional<Plan> nextPart() {
    drain(change -> {});
    Optional<Plan> plan = Optional.empty();
    while (partsToCome > 0 && plan.isEmpty()) {
      plan = openBatch();
    }
    partsToCome -= plan.isPresent() ? 1 : 0;
    return plan;
  }

  /** Passes over the rest of the open batch and its span. */
  void skip() {
    Optional<Plan> part = nextPart();
    while (part.isPresent()) {
      part = nextPart();
    }
  }

  private Optional<Plan> openBatch() {
    if (parts.stream().allMatch(part -> part.unread.isEmpty())) {
      poll();
    }
    Optional<Plan> plan =
        parts.stream()
            .filter(part -> !part.unread.isEmpty())
            .findFirst()
            .map(
                part ->
                    part.opening(Envelope.open(part.unread.element().value(), ChangeRecord.class)));
    plan.ifPresent(opened -> parts.forEach(part -> part.batch = opened.batch()));
    return plan;
  }

  /** Hands over what is left of the open batch's changes, and returns their counts. */
  Counts drain(Consumer<Change> action) {
    Counts counts = Counts.NONE;
    while (true) {
      for (Part part : parts) {
        while (part.batch != null && !part.unread.isEmpty()) {
          Envelope<ChangeRecord> record = part.take();
          if (!(record.header() instanceof ChangeRecord.Changes changes)) {
            part.opening(record);
            continue;
          }
          part.batch = changes.last() ? null : part.batch;
          counts = counts.plus(changes.counts());
          for (ByteReader in = new ByteReader(record.body()); in.hasMore(); ) {
            action.accept(Change.read(in));
          }
        }
      }
      if (parts.stream().noneMatch(part -> part.batch != null)) {
        return counts;
      }
      poll();
    }
  }

  /** Returns, between two batches, where the next one starts in each key partition. */
  long[] offsets() {
    return parts.stream().mapToLong(part -> part.nextOffset).toArray();
  }

  /** Makes the thread that reads fail with a {@code WakeupException}. */
  void interrupt() {
    consumer.wakeup();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  /** A partition that is ahead of the others waits, so that little is held in memory. */
  private void poll() {
    consumer.pause(
        parts.stream().filter(part -> !part.unread.isEmpty()).map(part -> part.partition).toList());
    consumer.resume(
        parts.stream().filter(part -> part.unread.isEmpty()).map(part -> part.partition).toList());
    var records = consumer.poll(POLL);
    parts.forEach(part -> part.unread.addAll(records.records(part.partition)));
  }
}
