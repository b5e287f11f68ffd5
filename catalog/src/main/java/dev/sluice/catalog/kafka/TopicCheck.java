package dev.sluice.catalog.kafka;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/** Finds the settings under which topics could lose or refuse records, whoever made them. */
public final class TopicCheck {
  /** Settings that may be higher than Sluice would choose. */
  private static final Set<String> LOWER_BOUNDS =
      Set.of(
          TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
          TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG,
          TopicConfig.DELETE_RETENTION_MS_CONFIG);

  /** Settings that only decide how soon space is freed. */
  private static final Set<String> FREE =
      Set.of(
          TopicConfig.SEGMENT_BYTES_CONFIG,
          TopicConfig.SEGMENT_MS_CONFIG,
          TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG);

  private final Cluster cluster;
  private final int replicas;

  public TopicCheck(Cluster cluster) {
    this.cluster = cluster;
    replicas = new Topics(cluster).replicas();
  }

  /** Returns a sentence for each fault of an epoch's topics, and of its project's input topics. */
  public List<String> faults(Epoch epoch) {
    List<String> faults = new ArrayList<>(faults(Topics.wanted(epoch, replicas)));
    faults.addAll(faults(new InputTopics(cluster).wanted(epoch.project(), replicas)));
    return faults;
  }

  /** Compares topics that exist with what they should be. */
  List<String> faults(List<NewTopic> wanted) {
    Map<String, TopicDescription> layouts =
        cluster.await(
            cluster
                .admin()
                .describeTopics(wanted.stream().map(NewTopic::name).toList())
                .allTopicNames());
    Map<ConfigResource, Config> settings =
        cluster.await(
            cluster
                .admin()
                .describeConfigs(wanted.stream().map(TopicCheck::resource).toList())
                .all());
    List<String> faults = new ArrayList<>();
    for (NewTopic topic : wanted) {
      Map<String, String> needed = new TreeMap<>(topic.configs());
      needed.keySet().removeAll(FREE);
      needed.put(TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false");
      Config config = requireNonNull(settings.get(resource(topic)));
      Stream.concat(
              layoutFaults(topic, requireNonNull(layouts.get(topic.name()))).stream(),
              needed.entrySet().stream()
                  .flatMap(
                      need -> settingFault(config.get(need.getKey()), need.getValue()).stream()))
          .forEach(fault -> faults.add("The topic " + topic.name() + " has " + fault));
    }
    return faults;
  }

  private static List<String> layoutFaults(NewTopic wanted, TopicDescription found) {
    List<String> faults = new ArrayList<>();
    int partitions = found.partitions().size();
    if (wanted.numPartitions() > 0 && partitions != wanted.numPartitions()) {
      faults.add(partitions + " partitions, and needs " + wanted.numPartitions());
    }
    int copies =
        found.partitions().stream()
            .mapToInt(partition -> partition.replicas().size())
            .min()
            .orElse(0);
    if (copies < wanted.replicationFactor()) {
      faults.add("a replication factor of " + copies + ", and needs " + wanted.replicationFactor());
    }
    return faults;
  }

  /** Hosted clusters do not show every setting. */
  private static Optional<String> settingFault(@Nullable ConfigEntry found, String needed) {
    if (found == null || found.value() == null) {
      return Optional.empty();
    }
    boolean bound = LOWER_BOUNDS.contains(found.name());
    boolean fits =
        bound
            ? Long.parseLong(found.value()) >= Long.parseLong(needed)
            : found.value().equals(needed);
    return fits
        ? Optional.empty()
        : Optional.of(
            "%s=%s, and needs %s%s"
                .formatted(found.name(), found.value(), bound ? "at least " : "", needed));
  }

  private static ConfigResource resource(NewTopic topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
  }
}
