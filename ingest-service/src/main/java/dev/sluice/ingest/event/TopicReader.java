package dev.sluice.ingest.event;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.InputTopics;
import dev.sluice.catalog.kafka.Offsets;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.publish.Pause;
import dev.sluice.ingest.stream.Feed;
import dev.sluice.schemas.codec.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads some subscriptions with one consumer. One that has a problem rests while the others go on.
 */
public final class TopicReader implements Feed {
  private static final Duration BUSY_POLL = Duration.ofMillis(5);
  private static final Duration IDLE_POLL = Duration.ofMillis(100);
  private static final Duration BETWEEN_SURVEYS = Duration.ofSeconds(3);
  private static final Duration BETWEEN_PURGES = Duration.ofHours(1);

  private final String name;
  private final Cluster cluster;
  private final InputTopics topics;
  private final List<? extends Subscription> subscriptions;

  public TopicReader(String name, Cluster cluster, List<? extends Subscription> subscriptions) {
    this.name = name;
    this.cluster = cluster;
    this.topics = new InputTopics(cluster);
    this.subscriptions = subscriptions;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<String> streams() {
    return subscriptions.stream().map(Subscription::stream).toList();
  }

  @Override
  public BooleanSupplier present(Session session) {
    Streams streams = new Streams(session);
    Instant start = streams.now();
    // Read before the survey, a position can lie past a partition's end only if Kafka has lost
    // that.
    List<Offsets> before =
        subscriptions.stream().map(one -> Offsets.committed(session, one.stream())).toList();
    InputTopics.Survey survey = survey();
    List<Subscription> behind = new ArrayList<>(subscriptions);
    return () -> {
      while (!behind.isEmpty()) {
        Subscription last = behind.get(behind.size() - 1);
        Offsets committed = Offsets.committed(session, last.stream());
        if ((committed.lagBehind(survey.present(last::takes)) > 0
                || (committed.equals(before.get(behind.size() - 1))
                    && !lost(committed, survey).isEmpty()))
            && streams.problemsSince(start, List.of(last.stream())).isEmpty()) {
          return false;
        }
        behind.remove(behind.size() - 1);
      }
      return true;
    };
  }

  @Override
  public void read(Courier courier, BooleanSupplier stop) {
    KafkaConsumer<byte[], byte[]> consumer = cluster.consumer();
    List<Reading> readings =
        subscriptions.stream()
            .map(subscription -> new Reading(subscription, courier, consumer))
            .toList();
    try {
      Instant nextSurvey = Instant.MIN;
      Instant nextPurge = Instant.MIN;
      while (!stop.getAsBoolean()) {
        if (Instant.now().isAfter(nextSurvey) || readings.stream().anyMatch(Reading::isDue)) {
          InputTopics.Survey survey = survey();
          consumer.assign(survey.starts().keySet());
          // A partition without a position would fail the consumer, even while it is paused.
          consumer.assignment().stream()
              .filter(partition -> readings.stream().noneMatch(reading -> reading.reads(partition)))
              .forEach(
                  partition ->
                      consumer.seek(partition, requireNonNull(survey.starts().get(partition))));
          readings.forEach(reading -> reading.follow(survey));
          nextSurvey = Instant.now().plus(BETWEEN_SURVEYS);
          if (Instant.now().isAfter(nextPurge)) {
            purge(courier.session(), survey);
            nextPurge = Instant.now().plus(BETWEEN_PURGES);
          }
        }
        poll(consumer, readings);
      }
    } catch (KafkaException e) {
      throw cluster.failure(e);
    } finally {
      try {
        readings.forEach(Reading::close);
      } finally {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
      }
    }
  }

  /** Moves each stream past the records that Kafka no longer has, and says which those were. */
  public List<String> skipLost(Session session) {
    List<String> notes = new ArrayList<>();
    for (Subscription subscription : subscriptions) {
      Offsets committed = Offsets.committed(session, subscription.stream());
      InputTopics.Survey survey = topics.survey(subscription::takes);
      Map<TopicPartition, Long> lost = lost(committed, survey);
      if (!lost.isEmpty()) {
        Map<TopicPartition, Long> next = known(committed, survey);
        lost.forEach(
            (partition, to) ->
                notes.add(
                    "%s: moved from offset %d to %d"
                        .formatted(partition, next.put(partition, to), to)));
        new Streams(session)
            .move(subscription.stream(), Json.write(Offsets.of(next, survey.ids())));
      }
    }
    return notes;
  }

  private void poll(KafkaConsumer<byte[], byte[]> consumer, List<Reading> readings) {
    Set<TopicPartition> wanted =
        readings.stream().flatMap(reading -> reading.wanted().stream()).collect(toSet());
    consumer.pause(
        consumer.assignment().stream().filter(partition -> !wanted.contains(partition)).toList());
    consumer.resume(wanted);
    Duration patience = readings.stream().anyMatch(Reading::isBusy) ? BUSY_POLL : IDLE_POLL;
    if (consumer.assignment().isEmpty()) {
      Pause.millis(patience.toMillis());
      return;
    }
    try {
      ConsumerRecords<byte[], byte[]> polled = consumer.poll(patience);
      readings.forEach(reading -> reading.advance(polled));
    } catch (OffsetOutOfRangeException e) {
      readings.forEach(reading -> reading.restartIfReading(e.partitions()));
    }
  }

  private void purge(Session session, InputTopics.Survey survey) {
    Map<TopicPartition, Long> committed = new HashMap<>();
    subscriptions.stream()
        .filter(subscription -> subscription instanceof Events)
        .forEach(
            subscription ->
                committed.putAll(known(Offsets.committed(session, subscription.stream()), survey)));
    committed
        .keySet()
        .removeIf(
            partition ->
                requireNonNull(committed.get(partition))
                    > requireNonNull(survey.ends().get(partition)));
    topics.purge(committed);
  }

  private InputTopics.Survey survey() {
    return topics.survey(
        topic -> subscriptions.stream().anyMatch(subscription -> subscription.takes(topic)));
  }

  /** Returns the nearest offset that Kafka has, for each partition that lacks the committed one. */
  private Map<TopicPartition, Long> lost(Offsets committed, InputTopics.Survey survey) {
    Map<TopicPartition, Long> lost = new HashMap<>();
    known(committed, survey)
        .forEach(
            (partition, next) -> {
              long nearest =
                  Math.min(
                      Math.max(next, requireNonNull(survey.starts().get(partition))),
                      requireNonNull(survey.ends().get(partition)));
              if (nearest != next) {
                lost.put(partition, nearest);
              }
            });
    return lost;
  }

  private static Map<TopicPartition, Long> known(Offsets committed, InputTopics.Survey survey) {
    Map<TopicPartition, Long> next = new HashMap<>();
    survey
        .starts()
        .keySet()
        .forEach(
            partition ->
                committed
                    .next(partition, requireNonNull(survey.ids().get(partition.topic())))
                    .ifPresent(offset -> next.put(partition, offset)));
    return next;
  }
}
