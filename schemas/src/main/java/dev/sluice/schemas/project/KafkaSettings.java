package dev.sluice.schemas.project;

import java.util.Map;
import java.util.Optional;

/**
 * How to reach Kafka.
 *
 * @param bootstrapServers of an external cluster; empty to have Sluice start its own broker
 * @param properties passed to every Kafka client
 * @param partitions the number of key partitions
 */
public record KafkaSettings(
    Optional<String> bootstrapServers,
    Map<String, String> properties,
    int partitions,
    BuilderSettings builder) {
  public static final int DEFAULT_PARTITIONS = 4;

  public KafkaSettings(
      Optional<String> bootstrapServers, Map<String, String> properties, int partitions) {
    this(bootstrapServers, properties, partitions, BuilderSettings.read(Map.of()));
  }
}
