package dev.sluice.builder.plan;

import dev.sluice.catalog.kafka.Epoch;
import java.util.UUID;

/** Where a stage of the topology sends its records. */
public interface Outbox {
  void send(Epoch.Topic topic, int partition, byte[] record);

  /** Asks for what was sent to be committed soon, since the next stage waits for it. */
  void hurry(UUID batch);
}
