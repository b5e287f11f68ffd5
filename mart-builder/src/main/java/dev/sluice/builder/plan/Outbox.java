package dev.sluice.builder.plan;

import java.util.UUID;
import dev.sluice.catalog.kafka.Epoch;

/** Where a stage of the topology sends its records. */
public interface Outbox {
  void send(Epoch.Topic topic, int partition, byte[] record);

  /** Asks for what was sent to be committed soon, since the next stage waits for it. */
  void hurry(UUID batch);
}
