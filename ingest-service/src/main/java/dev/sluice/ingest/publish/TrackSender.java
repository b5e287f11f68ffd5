package dev.sluice.ingest.publish;

import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.codec.Envelope;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.SluiceException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/** Sends records to one track of the {@code batches} topic, in order. */
final class TrackSender {
  private static final int STALL_MILLIS = 2000;

  /** Bounds what the producer holds in memory, and brings its failures to light. */
  private static final int RECORDS_IN_FLIGHT = 16;

  private final Cluster cluster;
  private final Producer<byte[], byte[]> producer;
  private final TopicPartition track;
  private final Runnable whileStalled;
  private final Deque<Future<RecordMetadata>> inFlight = new ArrayDeque<>();

  /** {@code whileStalled} is run when Kafka is slow, and throws if waiting is in vain. */
  TrackSender(
      Cluster cluster,
      Producer<byte[], byte[]> producer,
      TopicPartition track,
      Runnable whileStalled) {
    this.cluster = cluster;
    this.producer = producer;
    this.track = track;
    this.whileStalled = whileStalled;
  }

  /**
   * Begins a batch and returns its id. Ids rise with time, so that a scan of the staging store does
   * not run into the removed entries of earlier batches.
   */
  UUID begin(Datasets.Entry dataset, Request request) {
    if (request
        .conversion()
        .filter(settings -> !dataset.definition().lists(settings.columns()))
        .isPresent()) {
      throw new ConfigurationException(
          "Cannot load %s: its columns have changed since this process read sluice.yaml. Restart it with the current file"
              .formatted(dataset.name()));
    }
    UUID random = UUID.randomUUID();
    UUID id =
        new UUID(
            System.currentTimeMillis() << 16 | 0x7000 | (random.getMostSignificantBits() & 0xFFF),
            random.getLeastSignificantBits());
    send(new BatchRecord.Begin(id, dataset.definition(), dataset.generation(), request));
    return id;
  }

  void send(BatchRecord header) {
    send(header, new byte[0]);
  }

  void send(BatchRecord header, byte[] body) {
    if (inFlight.size() == RECORDS_IN_FLIGHT) {
      await(inFlight.element());
      inFlight.remove();
    }
    inFlight.add(
        producer.send(
            new ProducerRecord<>(
                track.topic(), track.partition(), null, Envelope.seal(header, body))));
  }

  /** Returns once Kafka holds all that was sent. */
  void flush() {
    inFlight.forEach(this::await);
  }

  /** Takes a batch back. Where Kafka fails that would wait in vain, and silence does the same. */
  void abort(UUID batch) {
    try {
      flush();
    } catch (SluiceException e) {
      return;
    }
    send(new BatchRecord.Abort(batch));
    flush();
  }

  /** The producer would go on trying a deleted topic for minutes. */
  private void await(Future<RecordMetadata> record) {
    while (!cluster.answers(record, STALL_MILLIS)) {
      whileStalled.run();
    }
  }
}
