package dev.sluice.catalog.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.SluiceException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Topics that an operator makes, on a cluster where Sluice may not. */
record PreparedTopics(Cluster cluster) {

  /** Tells whether making topics failed because the cluster forbids it. */
  static boolean areNeeded(SluiceException failure) {
    return failure.getCause() instanceof TopicAuthorizationException
        || failure.getCause() instanceof PolicyViolationException;
  }

  /** Returns the error that tells an operator what to make. */
  static ConfigurationException request(List<NewTopic> topics, SluiceException refusal) {
    String lines =
        topics.stream()
            .map(
                topic ->
                    "\n  --topic %s --partitions %d --replication-factor %d%s"
                        .formatted(
                            topic.name(),
                            topic.numPartitions(),
                            topic.replicationFactor(),
                            new TreeMap<>(topic.configs())
                                .entrySet().stream()
                                    .map(setting -> " --config " + setting)
                                    .collect(joining())))
            .collect(joining());
    return new ConfigurationException(
        "Cannot make topics (%s). Allow that, or make them with kafka-topics --create and these options:%s"
            .formatted(requireNonNull(refusal.getCause()).getMessage(), lines),
        refusal);
  }

  /**
   * Returns an epoch like the wanted one whose topics all exist and have never held a record.
   *
   * @throws ConfigurationException if there is none, or its topics are not as they should be
   */
  Epoch adopt(Epoch wanted, SluiceException refusal) {
    Pattern name = Pattern.compile(Pattern.quote(wanted.project() + ".sluice.") + "(\\w+)-.*");
    InputTopics.Survey survey = new InputTopics(cluster).survey(name.asMatchPredicate());
    int replicas = new Topics(cluster).replicas();
    Epoch found =
        survey.ids().keySet().stream()
            .map(topic -> name.matcher(topic).replaceFirst("$1"))
            .distinct()
            .sorted()
            .map(id -> wanted.with(id, idsOf(wanted.with(id, Map.of()), survey)))
            .filter(epoch -> epoch.topicIds().size() == Epoch.Topic.values().length)
            .filter(
                epoch ->
                    survey.ends().entrySet().stream()
                        .noneMatch(
                            end ->
                                epoch.topicIds().containsKey(end.getKey().topic())
                                    && end.getValue() > 0))
            .findFirst()
            .orElseThrow(() -> request(Topics.wanted(wanted, replicas), refusal));
    List<String> faults = new TopicCheck(cluster).faults(Topics.wanted(found, replicas));
    if (!faults.isEmpty()) {
      throw new ConfigurationException(
          "Cannot use the topics that were made for Sluice:\n  " + String.join("\n  ", faults));
    }
    return found;
  }

  private static Map<String, String> idsOf(Epoch epoch, InputTopics.Survey survey) {
    Map<String, String> ids = new HashMap<>(survey.ids());
    ids.keySet().retainAll(Arrays.stream(Epoch.Topic.values()).map(epoch::name).toList());
    return ids;
  }
}
