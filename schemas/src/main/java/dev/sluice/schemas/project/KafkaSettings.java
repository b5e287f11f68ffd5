package dev.sluice.schemas.project;

import java.util.HashMap;
import java.util.Locale;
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
  private static final String PROPERTY_PREFIX = "SLUICE_KAFKA_";

  public KafkaSettings(
      Optional<String> bootstrapServers, Map<String, String> properties, int partitions) {
    this(bootstrapServers, properties, partitions, BuilderSettings.read(Map.of()));
  }

  /** Adds the environment's settings: SLUICE_KAFKA_SASL_MECHANISM sets sasl.mechanism. */
  public static Map<String, String> properties(
      Map<String, String> written, Map<String, String> environment) {
    Map<String, String> all = new HashMap<>(written);
    environment.forEach(
        (variable, value) -> {
          if (variable.startsWith(PROPERTY_PREFIX)) {
            all.put(
                variable
                    .substring(PROPERTY_PREFIX.length())
                    .toLowerCase(Locale.ROOT)
                    .replace('_', '.'),
                value.strip());
          }
        });
    return Map.copyOf(all);
  }
}
