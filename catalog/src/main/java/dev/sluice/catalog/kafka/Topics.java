package dev.sluice.catalog.kafka;

import static java.util.stream.Collectors.toMap;

import dev.sluice.catalog.kafka.Epoch.Topic;
import dev.sluice.catalog.ledger.Positions;
import dev.sluice.schemas.error.SluiceException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Makes, inspects, trims and removes the topics of an epoch. */
public final class Topics {
  /** How long the changelogs keep a deletion, at least. */
  public static final Duration KEEP_DELETIONS = Duration.ofDays(1);

  private static final int MAX_REPLICAS = 3;
  private static final Duration TIME_TO_APPEAR = Duration.ofSeconds(15);

  private final Cluster cluster;
  private final Admin admin;

  public Topics(Cluster cluster) {
    this.cluster = cluster;
    this.admin = cluster.admin();
  }

  /** Returns the wanted epoch with new topics, or one whose topics an operator has prepared. */
  Epoch obtain(Epoch wanted) {
    try {
      return wanted.with(wanted.id(), create(wanted));
    } catch (SluiceException e) {
      if (!PreparedTopics.areNeeded(e)) {
        throw e;
      }
      return new PreparedTopics(cluster).adopt(wanted, e);
    }
  }

  static List<NewTopic> wanted(Epoch epoch, int replicas) {
    return Arrays.stream(Topic.values())
        .map(
            topic ->
                new NewTopic(epoch.name(topic), epoch.partitions(topic).size(), (short) replicas)
                    .configs(settings(topic, replicas)))
        .toList();
  }

  /** Makes the topics and returns their ids. */
  private Map<String, String> create(Epoch epoch) {
    List<NewTopic> topics = wanted(epoch, replicas());
    // The names are new, so a topic that exists is from an attempt whose answer was lost.
    admin
        .createTopics(topics)
        .values()
        .values()
        .forEach(created -> cluster.awaitUnless(created, TopicExistsException.class));
    awaitLeaders(partitions(epoch, Topic.values()));
    return onceKnown(
            () ->
                cluster.await(
                    admin
                        .describeTopics(topics.stream().map(NewTopic::name).toList())
                        .allTopicNames()))
        .values()
        .stream()
        .collect(toMap(TopicDescription::name, topic -> topic.topicId().toString()));
  }

  /**
   * Asks for the topics and their consumer group to be removed. Those that are gone are no matter.
   */
  void delete(Epoch epoch) {
    admin.deleteConsumerGroups(List.of(epoch.application()));
    admin.deleteTopics(epoch.topicIds().keySet());
  }

  /** Waits for the brokers, which learn of new topics after the controller has answered. */
  void awaitLeaders(Collection<TopicPartition> partitions) {
    onceKnown(() -> offsets(partitions, OffsetSpec.earliest()));
  }

  private static <T> T onceKnown(Supplier<T> question) {
    Instant deadline = Instant.now().plus(TIME_TO_APPEAR);
    while (true) {
      try {
        return question.get();
      } catch (SluiceException e) {
        if (!(e.getCause() instanceof UnknownTopicOrPartitionException)
            || Instant.now().isAfter(deadline)) {
          throw e;
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
      }
    }
  }

  /** Says why the epoch's topics no longer continue what Postgres holds, if that is so. */
  public Optional<String> disagreement(Epoch epoch, Positions positions) {
    for (var topic : admin.describeTopics(epoch.topicIds().keySet()).topicNameValues().entrySet()) {
      if (!idOf(topic.getValue()).equals(epoch.topicIds().get(topic.getKey()))) {
        return Optional.of("the topic " + topic.getKey() + " was deleted");
      }
    }
    // Read in this order, the three cannot cross while another process works on them.
    Map<TopicPartition, Long> starts =
        offsets(partitions(epoch, Topic.values()), OffsetSpec.earliest());
    Map<TopicPartition, Long> needed = consumed(epoch, positions);
    Map<TopicPartition, Long> ends = offsets(needed.keySet(), OffsetSpec.latest());
    partitions(epoch, Topic.SEQUENCER, Topic.STAGING, Topic.HISTORY)
        .forEach(changelog -> needed.put(changelog, 0L));
    for (var position : needed.entrySet()) {
      if (starts.getOrDefault(position.getKey(), 0L) > position.getValue()) {
        return Optional.of(
            "records of "
                + position.getKey()
                + " are gone: they expired, or Postgres was restored from a backup");
      }
      if (ends.getOrDefault(position.getKey(), 0L) < position.getValue()) {
        return Optional.of("Kafka has lost the end of " + position.getKey());
      }
    }
    return Optional.empty();
  }

  /** Returns how far each reader has come. Kafka may have forgotten those of the topologies. */
  public Map<TopicPartition, Long> consumed(Epoch epoch, Positions positions) {
    Map<TopicPartition, Long> offsets = positions.all();
    cluster
        .await(admin.listConsumerGroupOffsets(epoch.application()).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, committed) -> {
              if (committed != null) {
                offsets.put(partition, committed.offset());
              }
            });
    return offsets;
  }

  /** Returns how many records wait in a topic. The marker that ends a transaction is not one. */
  public long waiting(Epoch epoch, Topic topic, Map<TopicPartition, Long> consumed) {
    return offsets(epoch.partitions(topic), OffsetSpec.latest()).entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - 1 - consumed.getOrDefault(end.getKey(), 0L)))
        .sum();
  }

  /** Deletes the records in front of the given offsets. */
  public void purge(Map<TopicPartition, Long> offsets) {
    cluster.await(
        admin
            .deleteRecords(
                offsets.entrySet().stream()
                    .collect(
                        toMap(Map.Entry::getKey, e -> RecordsToDelete.beforeOffset(e.getValue()))))
            .all());
  }

  /** Counts brokers that are down too, or a topic made meanwhile would lack a replica for good. */
  int replicas() {
    return Math.min(
        MAX_REPLICAS,
        cluster
            .awaitUnless(
                admin
                    .describeCluster(new DescribeClusterOptions().includeFencedBrokers(true))
                    .nodes(),
                UnsupportedVersionException.class)
            .orElseGet(() -> cluster.await(admin.describeCluster().nodes()))
            .size());
  }

  Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec spec) {
    return cluster
        .await(
            admin
                .listOffsets(
                    partitions.stream().collect(toMap(partition -> partition, partition -> spec)))
                .all())
        .entrySet()
        .stream()
        .collect(toMap(Map.Entry::getKey, e -> e.getValue().offset()));
  }

  private String idOf(KafkaFuture<TopicDescription> topic) {
    return cluster
        .awaitUnless(topic, UnknownTopicOrPartitionException.class)
        .map(found -> found.topicId().toString())
        .orElse("");
  }

  private static List<TopicPartition> partitions(Epoch epoch, Topic... topics) {
    return Arrays.stream(topics).flatMap(topic -> epoch.partitions(topic).stream()).toList();
  }

  /** Returns the settings under which records go when they are consumed, and never before. */
  static Map<String, String> durable(int replicas) {
    return Map.of(
        TopicConfig.CLEANUP_POLICY_CONFIG, "delete",
        TopicConfig.RETENTION_MS_CONFIG, "-1",
        TopicConfig.RETENTION_BYTES_CONFIG, "-1",
        TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(64 << 20),
        TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(Cluster.MAX_RECORD_BYTES),
        TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, Integer.toString(Math.max(1, replicas - 1)),
        TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "CreateTime");
  }

  private static Map<String, String> settings(Topic topic, int replicas) {
    Map<String, String> settings = new HashMap<>(durable(replicas));
    // Kafka neither deletes nor compacts the segment that it is writing.
    settings.put(TopicConfig.SEGMENT_MS_CONFIG, "120000");
    if (topic.changelog()) {
      settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, "compact");
      settings.put(
          TopicConfig.DELETE_RETENTION_MS_CONFIG, Long.toString(KEEP_DELETIONS.toMillis()));
    }
    if (topic == Topic.STAGING) {
      // Staged rows are deleted by a few small records, which would never make a log dirty enough.
      settings.put(TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG, "60000");
    }
    if (topic == Topic.BATCHES) {
      // One clock, the broker's, dates all deliveries.
      settings.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime");
    }
    return settings;
  }
}
