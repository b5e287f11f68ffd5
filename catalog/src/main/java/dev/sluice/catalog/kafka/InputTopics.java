package dev.sluice.catalog.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.schemas.error.SluiceException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The topics that streams read. Unlike an epoch's, they outlive a recovery. */
public final class InputTopics {
  /**
   * A record goes a week after Postgres has it, and never before. That this is a century, and not
   * without end, tells Sluice's own topics from those whose retention a user has set.
   */
  private static final String OWN_RETENTION = Long.toString(Duration.ofDays(36_500).toMillis());

  private static final Duration KEPT = Duration.ofDays(7);

  private final Cluster cluster;
  private final Admin admin;

  /** Some topics as they stand: their ids by name, and the first and end offsets that they hold. */
  public record Survey(
      Map<String, String> ids, Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {

    /** Returns the end offsets of the partitions that hold records. */
    public Offsets present(Predicate<String> topics) {
      Map<TopicPartition, Long> filled = new HashMap<>(ends);
      filled
          .entrySet()
          .removeIf(
              end ->
                  !topics.test(end.getKey().topic())
                      || end.getValue().equals(starts.get(end.getKey())));
      return Offsets.of(filled, ids);
    }
  }

  public InputTopics(Cluster cluster) {
    this.cluster = cluster;
    this.admin = cluster.admin();
  }

  /** Returns the public topic of a dataset's events. */
  public static String events(String project, String dataset) {
    return project + ".events." + dataset;
  }

  /** Returns the topic that holds a dataset's HTTP requests. */
  public static String inbox(String project, String dataset) {
    return project + ".inbox." + dataset;
  }

  /** Makes those that are missing, with one partition, which keeps all their records in order. */
  public void create(Collection<String> names) {
    Set<String> present = cluster.await(admin.listTopics().names());
    List<String> missing = names.stream().filter(name -> !present.contains(name)).toList();
    if (missing.isEmpty()) {
      return;
    }
    int replicas = new Topics(cluster).replicas();
    Map<String, String> settings = new HashMap<>(Topics.durable(replicas));
    settings.put(TopicConfig.RETENTION_MS_CONFIG, OWN_RETENTION);
    List<NewTopic> topics =
        missing.stream()
            .map(name -> new NewTopic(name, 1, (short) replicas).configs(settings))
            .toList();
    try {
      admin
          .createTopics(topics)
          .values()
          .values()
          .forEach(created -> cluster.awaitUnless(created, TopicExistsException.class));
    } catch (SluiceException e) {
      throw PreparedTopics.areNeeded(e) ? PreparedTopics.request(topics, e) : e;
    }
    new Topics(cluster)
        .awaitLeaders(missing.stream().map(name -> new TopicPartition(name, 0)).toList());
  }

  /**
   * Returns what a project's present input topics should be. The partitions, retention and record
   * size of an event topic are its producers' choice.
   */
  List<NewTopic> wanted(String project, int replicas) {
    Pattern input = Pattern.compile(Pattern.quote(project) + "\\.(events\\..*|inbox\\..*|uploads)");
    return cluster.await(admin.listTopics().names()).stream()
        .filter(input.asMatchPredicate())
        .sorted()
        .map(
            name -> {
              Map<String, String> settings = new HashMap<>(Topics.durable(replicas));
              settings
                  .keySet()
                  .removeAll(
                      Set.of(
                          TopicConfig.RETENTION_MS_CONFIG,
                          TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG));
              if (name.startsWith(events(project, ""))) {
                settings
                    .keySet()
                    .removeAll(
                        Set.of(
                            TopicConfig.RETENTION_BYTES_CONFIG,
                            TopicConfig.MAX_MESSAGE_BYTES_CONFIG));
              }
              return new NewTopic(name, Optional.empty(), Optional.of((short) replicas))
                  .configs(settings);
            })
        .toList();
  }

  /** Returns the id of a topic, which is made if it is missing. */
  public String idOf(String topic) {
    Supplier<Future<TopicDescription>> ask =
        () -> requireNonNull(admin.describeTopics(List.of(topic)).topicNameValues().get(topic));
    return cluster
        .awaitUnless(ask.get(), UnknownTopicOrPartitionException.class)
        .orElseGet(
            () -> {
              create(List.of(topic));
              return cluster.await(ask.get());
            })
        .topicId()
        .toString();
  }

  /** Looks at all the topics whose names pass a test. */
  public Survey survey(Predicate<String> wanted) {
    List<String> names = cluster.await(admin.listTopics().names()).stream().filter(wanted).toList();
    Map<String, String> ids = new HashMap<>();
    List<TopicPartition> partitions = new ArrayList<>();
    for (var answer : admin.describeTopics(names).topicNameValues().values()) {
      cluster
          .awaitUnless(answer, UnknownTopicOrPartitionException.class)
          .ifPresent(
              topic -> {
                ids.put(topic.name(), topic.topicId().toString());
                topic
                    .partitions()
                    .forEach(
                        part -> partitions.add(new TopicPartition(topic.name(), part.partition())));
              });
    }
    Topics topics = new Topics(cluster);
    return new Survey(
        ids,
        topics.offsets(partitions, OffsetSpec.earliest()),
        topics.offsets(partitions, OffsetSpec.latest()));
  }

  /** Returns, by stream, how many records of a dataset's events and inbox Postgres lacks. */
  public Map<String, Long> lags(Project project, Session session) {
    Map<String, Set<String>> topics =
        project.datasets().stream()
            .map(Dataset::name)
            .collect(
                toMap(
                    Streams::ofEvents,
                    name -> Set.of(events(project.name(), name), inbox(project.name(), name))));
    Survey survey =
        survey(topics.values().stream().flatMap(Set::stream).collect(toSet())::contains);
    return topics.entrySet().stream()
        .collect(
            toMap(
                Map.Entry::getKey,
                stream ->
                    Offsets.committed(session, stream.getKey())
                        .lagBehind(survey.present(stream.getValue()::contains))));
  }

  /** Deletes, from Sluice's own topics, the records before the offsets that are a week old. */
  public void purge(Map<TopicPartition, Long> committed) {
    Set<String> own =
        cluster
            .await(
                admin
                    .describeConfigs(
                        committed.keySet().stream()
                            .map(
                                partition ->
                                    new ConfigResource(
                                        ConfigResource.Type.TOPIC, partition.topic()))
                            .distinct()
                            .toList())
                    .all())
            .entrySet()
            .stream()
            .filter(
                topic ->
                    OWN_RETENTION.equals(
                        topic.getValue().get(TopicConfig.RETENTION_MS_CONFIG).value()))
            .map(topic -> topic.getKey().name())
            .collect(toSet());
    Topics topics = new Topics(cluster);
    Map<TopicPartition, Long> before = new HashMap<>();
    topics
        .offsets(
            committed.keySet().stream()
                .filter(partition -> own.contains(partition.topic()))
                .toList(),
            OffsetSpec.forTimestamp(Instant.now().minus(KEPT).toEpochMilli()))
        .forEach(
            (partition, recent) ->
                before.put(
                    partition,
                    Math.min(
                        recent < 0 ? Long.MAX_VALUE : recent,
                        requireNonNull(committed.get(partition)))));
    topics.purge(before);
  }
}
