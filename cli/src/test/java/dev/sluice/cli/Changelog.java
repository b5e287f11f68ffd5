package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Epochs;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The changelog of a stream store, as compaction will leave it.
 *
 * @param writes the number of records that it ever got, whatever compaction has removed
 * @param live a hash of the value of each key that has one
 */
record Changelog(long writes, Map<String, Integer> live) {
  /** The key under which a stage notes how far it has come. */
  private static final byte[] LAST_OFFSET = {0};

  static Changelog read(TestProject project, Epoch.Topic store) {
    Map<String, Object> settings =
        Map.of(
            ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
            project.environment.get("SLUICE_KAFKA"),
            ConsumerConfig.ISOLATION_LEVEL_CONFIG,
            "read_committed",
            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
            10);
    try (Session session = project.database().connect();
        KafkaConsumer<byte[], byte[]> consumer =
            new KafkaConsumer<>(
                settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      List<TopicPartition> partitions = Epochs.current(session).orElseThrow().partitions(store);
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      Map<String, Integer> live = new TreeMap<>();

      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(20))) {
          if (Arrays.equals(record.key(), LAST_OFFSET)) {
            continue;
          }
          String key = record.partition() + ":" + new String(record.key(), ISO_8859_1);
          if (record.value() == null) {
            live.remove(key);
          } else {
            live.put(key, Arrays.hashCode(record.value()));
          }
        }
      }
      return new Changelog(ends.values().stream().mapToLong(Long::longValue).sum(), live);
    }
  }
}
