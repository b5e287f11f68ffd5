package dev.sluice.catalog.kafka;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/**
 * One set of Sluice's internal topics, with the stream state in them. When Kafka and Postgres
 * disagree, a new epoch begins under new names, so nothing of the old one can leak into it.
 *
 * @param tracks the number of partitions of {@code batches}; each carries the lanes of some
 *     datasets
 * @param topicIds by topic name, to notice a topic that was deleted and made again
 */
public record Epoch(
    String project,
    String id,
    String cluster,
    int tracks,
    int keyPartitions,
    Map<String, String> topicIds) {

  /** The internal topics. The last three are the changelogs of the stores of the same names. */
  public enum Topic {
    BATCHES,
    MUTATIONS,
    CHANGES,
    SEQUENCER,
    STAGING,
    HISTORY;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    boolean changelog() {
      return compareTo(SEQUENCER) >= 0;
    }
  }

  Epoch with(String otherId, Map<String, String> otherTopicIds) {
    return new Epoch(project, otherId, cluster, tracks, keyPartitions, otherTopicIds);
  }

  /** Returns the id of the Streams application, and so of its consumer group. */
  public String application() {
    return project + ".sluice." + id;
  }

  public String name(Topic topic) {
    return application() + "-" + topic.label() + (topic.changelog() ? "-changelog" : "");
  }

  public List<TopicPartition> partitions(Topic topic) {
    int count =
        switch (topic) {
          case BATCHES, SEQUENCER -> tracks;
          case MUTATIONS, STAGING, HISTORY -> keyPartitions;
          case CHANGES -> tracks * keyPartitions;
        };
    return IntStream.range(0, count).mapToObj(i -> new TopicPartition(name(topic), i)).toList();
  }

  /** Returns where a key partition puts the changes of a track. */
  public TopicPartition changes(int track, int keyPartition) {
    return new TopicPartition(name(Topic.CHANGES), track * keyPartitions + keyPartition);
  }
}
