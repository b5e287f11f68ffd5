package dev.sluice.ingest.event;

import dev.sluice.catalog.Session;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.publish.Outlet;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** One stream that is read from topics. Its position is their offsets. */
public interface Subscription {

  String stream();

  boolean takes(String topic);

  /**
   * Opens the stream, once it has records to read.
   *
   * @param first the records that are about to be written, from which datasets can be discovered
   */
  Transcript open(Courier courier, List<ConsumerRecord<byte[], byte[]>> first);

  /** Tells whether records hold nothing for a stream that has no dataset to be opened with yet. */
  default boolean passesOver(Session session, List<ConsumerRecord<byte[], byte[]>> records) {
    return false;
  }

  /** Says why opening would be in vain for now. It would hold up the reader's other streams. */
  default Optional<String> obstacle(Session session) {
    return Optional.empty();
  }

  /** Turns records into rows. */
  interface Transcript {
    Outlet outlet();

    /**
     * Writes to the open span, and returns the number of rows. A {@link SpanLostException} has the
     * stream opened again, and read from its committed position.
     */
    long write(List<ConsumerRecord<byte[], byte[]>> records);
  }
}
