package dev.sluice.builder.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.ThreadMetadata;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;
import org.jspecify.annotations.Nullable;

/** One builder's share of the topology of an epoch. */
public final class StreamsApplication implements AutoCloseable {
  private static final Duration TIME_TO_COMMIT = Duration.ofSeconds(5);
  private static final Duration BETWEEN_INTERRUPTS = Duration.ofSeconds(2);
  private static final Duration TIME_TO_CLOSE = Duration.ofMinutes(1);

  private final KafkaStreams streams;
  private final StreamsMetrics metrics;
  private final List<Producer<byte[], byte[]>> producers = new CopyOnWriteArrayList<>();

  private final Set<Integer> tracks = ConcurrentHashMap.newKeySet();
  private final Set<String> names = ConcurrentHashMap.newKeySet();
  private final int tasks;

  /** What sets one builder apart from the others. A service may take more memory than a command. */
  public record Member(String instance, LocalState state, int standbyReplicas, boolean service) {}

  /**
   * Prepares it.
   *
   * @param silence how long an open batch may go without a record before it is discarded
   */
  public StreamsApplication(
      Cluster cluster,
      Epoch epoch,
      Member member,
      Duration silence,
      MeterRegistry registry,
      Consumer<Throwable> onFailure) {
    tasks = epoch.tracks() + epoch.keyPartitions();
    streams =
        new KafkaStreams(
            Stages.of(epoch, silence, tracks),
            cluster.settings(settings(epoch, member)),
            new DefaultKafkaClientSupplier() {
              @Override
              public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
                Producer<byte[], byte[]> producer = super.getProducer(settings);
                producers.add(producer);
                note(settings.get(ProducerConfig.TRANSACTIONAL_ID_CONFIG));
                return producer;
              }

              @Override
              public org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> getConsumer(
                  Map<String, Object> settings) {
                note(settings.get(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG));
                return super.getConsumer(settings);
              }
            });
    streams.setUncaughtExceptionHandler(
        failure -> {
          onFailure.accept(failure);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    metrics = new StreamsMetrics(streams, member.state.directory().toFile(), registry);
  }

  /** Returns the member ids and transactional ids under which it is going to work. */
  public Set<String> names() {
    return Set.copyOf(names);
  }

  public void start() {
    streams.start();
  }

  /** Tells whether a track's sequencer runs here. */
  public boolean sequences(int track) {
    return tracks.contains(track);
  }

  /** Tells whether every task runs here, with stores that have caught up. */
  public boolean hasAllTasks() {
    return isRunning()
        && streams.metadataForLocalThreads().stream()
                .mapToInt(thread -> thread.activeTasks().size())
                .sum()
            == tasks;
  }

  public boolean isRunning() {
    return streams.state() == KafkaStreams.State.RUNNING;
  }

  /** Fails what is being sent. For topics that are gone, that would hold up closing for minutes. */
  public void abandon() {
    producers.forEach(producer -> producer.close(Duration.ZERO));
  }

  @Override
  public void close() {
    metrics.close();
    if (streams.close(CloseOptions.timeout(TIME_TO_COMMIT))) {
      return;
    }
    abandon();
    Instant deadline = Instant.now().plus(TIME_TO_CLOSE);
    while (!streams.close(CloseOptions.timeout(BETWEEN_INTERRUPTS))
        && Instant.now().isBefore(deadline)) {
      interrupt();
    }
  }

  /**
   * A thread that waits for a hung broker or a deleted topic ignores the shutdown, and keeps the
   * state directory locked against its successor. One that is flushing its stores is left alone.
   */
  private void interrupt() {
    List<String> own =
        streams.metadataForLocalThreads().stream().map(ThreadMetadata::threadName).toList();
    Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> own.contains(thread.getName()))
        .filter(thread -> thread.getState() != Thread.State.RUNNABLE)
        .forEach(Thread::interrupt);
  }

  private void note(@Nullable Object name) {
    names.add(requireNonNull(name).toString());
  }

  private static Map<String, Object> settings(Epoch epoch, Member member) {
    Map<String, Object> settings = new HashMap<>();
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, epoch.application());
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    settings.put(StreamsConfig.STATE_DIR_CONFIG, member.state.directory().toString());
    settings.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, member.standbyReplicas);
    // A new builder gets its tasks at the first of these after it has caught up.
    settings.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
    settings.put(RocksBudget.BYTES, RocksBudget.bytes(member.service));
    settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, RocksBudget.class);
    // Without this, every crash would wipe the stores.
    settings.put(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
    settings.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
    // The broker, Postgres and the writers need the other cores.
    settings.put(
        StreamsConfig.NUM_STREAM_THREADS_CONFIG,
        Math.max(
            1, Math.min(epoch.keyPartitions(), Runtime.getRuntime().availableProcessors() / 2)));
    // The stages ask for a commit whenever somebody waits for one.
    settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 250);
    settings.put(StreamsConfig.POLL_MS_CONFIG, 20);

    // A builder takes the place of its predecessor of the same name without a rebalance.
    settings.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), member.instance);
    settings.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 30_000);
    settings.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG), 500);
    // An idle admin client notices a hung broker only at a request's deadline, in the middle of a
    // rebalance. The call has to outlast that, to be tried on another broker.
    settings.put(
        StreamsConfig.adminClientPrefix(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG), 15_000);
    settings.put(
        StreamsConfig.adminClientPrefix(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG), 4_000);
    // A record is megabytes of work, and what one poll returns is done before the next commit.
    settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 8);
    settings.put(
        StreamsConfig.consumerPrefix(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG), 2 << 20);
    settings.put(StreamsConfig.consumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 100);

    settings.put(StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), 120_000);
    settings.put(
        StreamsConfig.producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG),
        Cluster.MAX_RECORD_BYTES);
    settings.put(
        StreamsConfig.producerPrefix(ProducerConfig.BUFFER_MEMORY_CONFIG),
        Cluster.MAX_RECORD_BYTES + (8 << 20));
    settings.put(StreamsConfig.producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), 1 << 20);
    settings.put(StreamsConfig.producerPrefix(ProducerConfig.LINGER_MS_CONFIG), 50);
    return settings;
  }
}
