package dev.sluice.catalog.kafka;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.schemas.codec.Json;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * How far a stream has read its topics: its position in the ledger.
 *
 * @param topics by name
 */
public record Offsets(Map<String, Topic> topics) {
  public static final Offsets NONE = new Offsets(Map.of());

  /**
   * One topic.
   *
   * @param id tells it from an earlier topic of its name, whose offsets mean nothing here
   * @param next the next offset to read, by partition
   */
  public record Topic(String id, Map<Integer, Long> next) {}

  /** Returns the offsets of a stream that reads topics, as Postgres has committed them. */
  public static Offsets committed(Session session, String stream) {
    return parse(new Streams(session).position(stream));
  }

  public static Offsets parse(Optional<String> position) {
    return position.map(json -> Json.read(json, Offsets.class)).orElse(NONE);
  }

  public static Offsets of(Map<TopicPartition, Long> offsets, Map<String, String> topicIds) {
    Map<String, Topic> topics = new TreeMap<>();
    offsets.forEach(
        (partition, next) ->
            topics
                .computeIfAbsent(
                    partition.topic(),
                    name -> new Topic(requireNonNull(topicIds.get(name)), new TreeMap<>()))
                .next()
                .put(partition.partition(), next));
    return new Offsets(topics);
  }

  /** Returns the next offset to read, unless the partition has never been read. */
  public Optional<Long> next(TopicPartition partition, String topicId) {
    return Optional.ofNullable(topics.get(partition.topic()))
        .filter(topic -> topic.id.equals(topicId))
        .map(topic -> topic.next.get(partition.partition()));
  }

  /** Returns how many offsets lie between these and later ones. */
  public long lagBehind(Offsets ends) {
    long lag = 0;
    for (var topic : ends.topics.entrySet()) {
      for (var end : topic.getValue().next.entrySet()) {
        long next =
            next(new TopicPartition(topic.getKey(), end.getKey()), topic.getValue().id).orElse(0L);
        lag += Math.max(0, end.getValue() - next);
      }
    }
    return lag;
  }
}
