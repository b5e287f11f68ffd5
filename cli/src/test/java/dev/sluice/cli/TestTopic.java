package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.InputTopics;
import dev.sluice.catalog.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A topic as an upstream system sees it. */
public final class TestTopic implements AutoCloseable {
  private final String name;
  private final Cluster cluster;
  private final Producer<byte[], byte[]> producer;

  public TestTopic(TestProject project, String dataset, int partitions) {
    name = InputTopics.events(project.name, dataset);
    cluster = new Cluster(project.environment.get("SLUICE_KAFKA"), Map.of());
    cluster.await(
        cluster.admin().createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all());
    producer = cluster.producer(Duration.ofSeconds(60));
  }

  public String name() {
    return name;
  }

  /** Sends JSON, written with single quotes, to the first partition. */
  public void send(String... events) {
    for (String event : events) {
      send(0, null, null, event.replace('\'', '"').getBytes(UTF_8));
    }
    flush();
  }

  public void send(int partition, Instant timestamp, String key, byte[] value) {
    var unused =
        producer.send(
            new ProducerRecord<>(
                name,
                partition,
                timestamp == null ? null : timestamp.toEpochMilli(),
                key == null ? null : key.getBytes(UTF_8),
                value));
  }

  public void flush() {
    producer.flush();
  }

  /** Has Kafka delete the first partition's records before an offset, as its retention would. */
  public void expire(long offset) {
    new Topics(cluster).purge(Map.of(new TopicPartition(name, 0), offset));
  }

  @Override
  public void close() {
    producer.close();
    cluster.close();
  }
}
