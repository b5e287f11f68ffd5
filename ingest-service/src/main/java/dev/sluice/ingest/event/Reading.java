package dev.sluice.ingest.event;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.kafka.InputTopics;
import dev.sluice.catalog.kafka.Offsets;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.publish.SpanLostException;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RefusedException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How far one subscription has been read, and when its spans end. */
final class Reading implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Reading.class);
  private static final Duration PAUSE_AFTER_PROBLEM = Duration.ofSeconds(3);

  // A backlog goes in large spans, which cost far less for each row. A key partition holds all of
  // a key's rows in memory, which sets the limit.
  private static final long BACKLOG_RECORDS = 5000;
  private static final long MAX_ROWS = 500_000;
  private static final long MAX_BYTES = 256 << 20;
  private static final Duration MAX_AGE = Duration.ofSeconds(5);

  private final Subscription subscription;
  private final Courier courier;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, Long> next = new HashMap<>();
  private final Map<String, String> topicIds = new HashMap<>();
  private Offsets resumedFrom = Offsets.NONE;
  private Map<TopicPartition, Long> ended = Map.of();
  private Subscription.@Nullable Transcript transcript;
  private Instant resumeAt = Instant.MIN;
  private Instant spanBegan = Instant.MAX;
  private long rows;

  Reading(Subscription subscription, Courier courier, KafkaConsumer<byte[], byte[]> consumer) {
    this.subscription = subscription;
    this.courier = courier;
    this.consumer = consumer;
  }

  /** Tells whether it has stopped, and is due to be started again by {@link #follow}. */
  boolean isDue() {
    return !resumeAt.equals(Instant.MIN) && Instant.now().isAfter(resumeAt);
  }

  /** Tells whether it has a span open or in flight. */
  boolean isBusy() {
    return transcript != null
        && (rows > 0 || transcript.outlet().committedSpans() < transcript.outlet().openSpan());
  }

  boolean reads(TopicPartition partition) {
    return next.containsKey(partition);
  }

  /** Returns the partitions that it wants records of now. */
  Set<TopicPartition> wanted() {
    return isFull() ? Set.of() : next.keySet();
  }

  /** Takes up the partitions that are new to it. The consumer has been assigned them. */
  void follow(InputTopics.Survey survey) {
    if (Instant.now().isBefore(resumeAt)) {
      return;
    }
    if (topicIds.entrySet().stream()
        .anyMatch(topic -> !topic.getValue().equals(survey.ids().get(topic.getKey())))) {
      close();
    }
    resumeAt = Instant.MIN;
    if (next.isEmpty()) {
      resumedFrom = Offsets.committed(courier.session(), subscription.stream());
      ended = Map.of();
    }
    guard(
        () ->
            survey.starts().keySet().stream()
                .filter(
                    partition ->
                        subscription.takes(partition.topic()) && !next.containsKey(partition))
                .forEach(partition -> takeUp(partition, survey)));
  }

  /** Writes its share of what was polled, and ends the span if it is time. */
  void advance(ConsumerRecords<byte[], byte[]> polled) {
    guard(
        () -> {
          List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
          long lag = 0;
          for (var place : next.entrySet()) {
            TopicPartition partition = place.getKey();
            records.addAll(polled.records(partition));
            // Transaction markers and aborted records move the position too.
            place.setValue(consumer.position(partition));
            lag += consumer.currentLag(partition).orElse(0);
          }
          if (transcript == null && next.equals(ended)) {
            return;
          }
          if (transcript == null && subscription.passesOver(courier.session(), records)) {
            resumedFrom = Offsets.of(next, topicIds);
            new Streams(courier.session()).move(subscription.stream(), Json.write(resumedFrom));
            ended = Map.copyOf(next);
            return;
          }
          Subscription.Transcript open = transcript == null ? open(records) : transcript;
          if (!records.isEmpty()) {
            spanBegan = rows == 0 ? Instant.now() : spanBegan;
            rows += Math.max(1, open.write(records));
          }
          boolean room = open.outlet().hasRoom();
          if (room
              && !next.equals(ended)
              && (lag < BACKLOG_RECORDS
                  || isFull()
                  || Duration.between(spanBegan, Instant.now()).compareTo(MAX_AGE) > 0)) {
            open.outlet().end(Json.write(Offsets.of(next, topicIds)));
            ended = Map.copyOf(next);
            rows = 0;
          }
        });
  }

  /** Gives up its place in the topics, and whatever has not been sent. */
  @Override
  public void close() {
    next.clear();
    topicIds.clear();
    ended = Map.of();
    rows = 0;
    Subscription.Transcript closing = transcript;
    transcript = null;
    if (closing != null) {
      closing.outlet().close();
    }
  }

  /** Starts over at once if it reads one of the partitions. */
  void restartIfReading(Set<TopicPartition> partitions) {
    if (!Collections.disjoint(next.keySet(), partitions)) {
      close();
      resumeAt = Instant.now();
    }
  }

  private boolean isFull() {
    return transcript != null && (rows >= MAX_ROWS || transcript.outlet().openBytes() >= MAX_BYTES);
  }

  private void takeUp(TopicPartition partition, InputTopics.Survey survey) {
    String id = requireNonNull(survey.ids().get(partition.topic()));
    long start = requireNonNull(survey.starts().get(partition));
    long from = resumedFrom.next(partition, id).orElse(start);
    // The survey may be older than the position, so the end is asked for anew.
    if (from < start
        || (from > requireNonNull(survey.ends().get(partition))
            && from > requireNonNull(consumer.endOffsets(List.of(partition)).get(partition)))) {
      throw new RefusedException(
          "Cannot go on with the topic %s: Postgres has its partition %d up to offset %d, but %s. To go on without what is lost, use `sluice recover --skip-lost`"
              .formatted(
                  partition.topic(),
                  partition.partition(),
                  from,
                  from < start
                      ? "Kafka has deleted the records before " + start
                      : "Kafka has lost its end"));
    }
    consumer.seek(partition, from);
    topicIds.put(partition.topic(), id);
    next.put(partition, from);
    Map<TopicPartition, Long> known = new HashMap<>(ended);
    known.put(partition, from);
    ended = known;
  }

  /** A stream is opened only when it has records, so that idle ones cost next to nothing. */
  private Subscription.Transcript open(List<ConsumerRecord<byte[], byte[]>> records) {
    subscription
        .obstacle(courier.session())
        .ifPresent(
            cause -> {
              throw new RefusedException(cause);
            });
    Subscription.Transcript opened = subscription.open(courier, records);
    transcript = opened;
    if (!Offsets.parse(opened.outlet().position()).equals(resumedFrom)) {
      throw new SpanLostException("an earlier reader's spans were still under way");
    }
    return opened;
  }

  private void guard(Runnable work) {
    try {
      work.run();
    } catch (SpanLostException e) {
      LOG.debug("{} starts over, since {}", subscription.stream(), e.getMessage());
      close();
      resumeAt = Instant.now();
    } catch (RefusedException | ConfigurationException e) {
      close();
      new Streams(courier.session()).note(subscription.stream(), String.valueOf(e.getMessage()));
      resumeAt = Instant.now().plus(PAUSE_AFTER_PROBLEM);
    }
  }
}
