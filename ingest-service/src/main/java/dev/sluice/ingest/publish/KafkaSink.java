package dev.sluice.ingest.publish;

import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.BatchSink;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.Trailer;
import dev.sluice.schemas.codec.Envelope;
import dev.sluice.schemas.error.SluiceException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Writes the batches of one dataset to its track of the {@code batches} topic.
 *
 * @param whileStalled is run when Kafka is slow to take a record, and throws if waiting is in vain
 */
record KafkaSink(
    Cluster cluster,
    Producer<byte[], byte[]> producer,
    Epoch epoch,
    Datasets.Entry dataset,
    Runnable whileStalled)
    implements BatchSink {
  private static final int STALL_MILLIS = 2000;

  static Producer<byte[], byte[]> producer(Cluster cluster) {
    Map<String, Object> settings =
        Map.of(
            ProducerConfig.ACKS_CONFIG,
            "all",
            ProducerConfig.LINGER_MS_CONFIG,
            0,
            ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG,
            true,
            ProducerConfig.MAX_BLOCK_MS_CONFIG,
            15_000,
            ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
            Cluster.MAX_RECORD_BYTES,
            ProducerConfig.BUFFER_MEMORY_CONFIG,
            Cluster.MAX_RECORD_BYTES + (8 << 20));
    return new KafkaProducer<>(
        cluster.settings(settings), new ByteArraySerializer(), new ByteArraySerializer());
  }

  @Override
  public Batch begin(Request request) {
    OpenBatch batch = new OpenBatch();
    batch.send(
        Envelope.seal(
            new BatchRecord.Begin(batch.id, dataset.definition(), dataset.generation(), request)));
    return batch;
  }

  private final class OpenBatch implements Batch {
    /** Bounds what the producer holds in memory, and brings its failures to light. */
    private static final int RECORDS_IN_FLIGHT = 16;

    private final UUID id = UUID.randomUUID();
    private final Deque<Future<RecordMetadata>> inFlight = new ArrayDeque<>();
    private int chunks;
    private boolean ended;

    @Override
    public UUID id() {
      return id;
    }

    @Override
    public void chunk(byte[] rows) {
      send(Envelope.seal(new BatchRecord.Chunk(id, chunks++), rows));
    }

    @Override
    public void end(Trailer trailer) {
      send(Envelope.seal(new BatchRecord.End(id, chunks, trailer)));
      ended = true;
      awaitAll();
    }

    @Override
    public void close() {
      if (!ended && inFlight.stream().allMatch(this::arrives)) {
        send(Envelope.seal(new BatchRecord.Abort(id)));
        awaitAll();
      }
    }

    private void send(byte[] record) {
      if (inFlight.size() == RECORDS_IN_FLIGHT) {
        await(inFlight.element());
        inFlight.remove();
      }
      inFlight.add(
          producer.send(
              new ProducerRecord<>(
                  epoch.name(Epoch.Topic.BATCHES), epoch.track(dataset.id()), null, record)));
    }

    private void awaitAll() {
      inFlight.forEach(this::await);
    }

    /** The producer would go on trying a deleted topic for minutes. */
    private void await(Future<RecordMetadata> record) {
      while (!cluster.answers(record, STALL_MILLIS)) {
        whileStalled.run();
      }
    }

    /** Where Kafka fails, an abort would only wait in vain: silence has the same effect. */
    private boolean arrives(Future<RecordMetadata> record) {
      try {
        await(record);
        return true;
      } catch (SluiceException e) {
        return false;
      }
    }
  }
}
