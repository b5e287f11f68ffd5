package dev.sluice.builder.topology;

import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Epoch.Topic;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/**
 * The topology. Topics and stores are shared by all datasets, so it never changes with a project.
 */
final class Stages {
  private static final String SEQUENCE = "sequence";
  private static final String PARTITION = "partition";

  private Stages() {}

  static Topology of(Epoch epoch, Duration silence, Set<Integer> tracks) {
    Topology topology = new Topology();
    source(topology, epoch, Topic.BATCHES);
    topology.addProcessor(
        SEQUENCE, () -> new SequenceStage(epoch, silence, tracks), from(Topic.BATCHES));
    topology.addStateStore(store(Topic.SEQUENCER), SEQUENCE);
    sink(topology, epoch, Topic.MUTATIONS, SEQUENCE);

    source(topology, epoch, Topic.MUTATIONS);
    topology.addProcessor(PARTITION, () -> new PartitionStage(epoch), from(Topic.MUTATIONS));
    topology.addStateStore(store(Topic.STAGING), PARTITION);
    topology.addStateStore(store(Topic.HISTORY), PARTITION);
    sink(topology, epoch, Topic.BATCHES, PARTITION);
    sink(topology, epoch, Topic.CHANGES, PARTITION);
    return topology;
  }

  static String to(Topic topic) {
    return "to-" + topic.label();
  }

  private static String from(Topic topic) {
    return "from-" + topic.label();
  }

  private static void source(Topology topology, Epoch epoch, Topic topic) {
    topology.addSource(
        from(topic), new ByteArrayDeserializer(), new ByteArrayDeserializer(), epoch.name(topic));
  }

  /** A record's key is the partition that it goes to. */
  @SuppressWarnings("removal") // The partitioner's deprecated method is its only abstract one.
  private static void sink(Topology topology, Epoch epoch, Topic topic, String parent) {
    topology.addSink(
        to(topic),
        epoch.name(topic),
        new IntegerSerializer(),
        new ByteArraySerializer(),
        (name, partition, value, partitions) -> Optional.of(Set.of(partition)),
        parent);
  }

  private static StoreBuilder<KeyValueStore<byte[], byte[]>> store(Topic topic) {
    return Stores.keyValueStoreBuilder(
        Stores.persistentKeyValueStore(topic.label()), Serdes.ByteArray(), Serdes.ByteArray());
  }
}
