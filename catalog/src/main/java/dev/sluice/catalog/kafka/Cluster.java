package dev.sluice.catalog.kafka;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.SluiceException;
import dev.sluice.schemas.error.UnreachableException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The way to a Kafka cluster. */
public final class Cluster implements AutoCloseable {
  /** Room for a full record, one more row of the largest size, and that row's source text. */
  public static final int MAX_RECORD_BYTES = 40 << 20;

  private final String bootstrapServers;
  private final Map<String, String> userProperties;
  private final Admin admin;

  public Cluster(String bootstrapServers, Map<String, String> userProperties) {
    this.bootstrapServers = bootstrapServers;
    this.userProperties = userProperties;
    try {
      admin =
          Admin.create(
              settings(
                  Map.of(
                      AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                      15_000,
                      AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG,
                      5_000)));
    } catch (KafkaException e) {
      throw refusal(e);
    }
  }

  public String bootstrapServers() {
    return bootstrapServers;
  }

  public Admin admin() {
    return admin;
  }

  /**
   * Returns a client's settings: the project's {@code kafka.properties} under those Sluice relies
   * on.
   */
  public Properties settings(Map<String, Object> required) {
    Properties settings = new Properties();
    settings.put(AdminClientConfig.RETRY_BACKOFF_MS_CONFIG, 5);
    settings.put(AdminClientConfig.SEND_BUFFER_CONFIG, -1);
    settings.put(AdminClientConfig.RECEIVE_BUFFER_CONFIG, -1);
    settings.put(AdminClientConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    settings.put(AdminClientConfig.METRIC_REPORTER_CLASSES_CONFIG, "");
    // A broker that hangs is noticed only by this, and the request is then made to another.
    settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000);
    settings.putAll(userProperties);
    settings.put(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
    settings.putAll(required);
    return settings;
  }

  /** Returns a producer whose records arrive once and in order, however large. */
  public Producer<byte[], byte[]> producer(Duration maxBlock) {
    Map<String, Object> required =
        Map.of(
            ProducerConfig.ACKS_CONFIG,
            "all",
            ProducerConfig.LINGER_MS_CONFIG,
            0,
            ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG,
            true,
            ProducerConfig.MAX_BLOCK_MS_CONFIG,
            maxBlock.toMillis(),
            ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
            MAX_RECORD_BYTES,
            ProducerConfig.BUFFER_MEMORY_CONFIG,
            MAX_RECORD_BYTES + (8 << 20));
    return new KafkaProducer<>(
        settings(required), new ByteArraySerializer(), new ByteArraySerializer());
  }

  /**
   * Returns a consumer of committed records whose positions are kept in Postgres. It never passes
   * over a gap.
   */
  public KafkaConsumer<byte[], byte[]> consumer() {
    Map<String, Object> required =
        Map.of(
            ConsumerConfig.ISOLATION_LEVEL_CONFIG,
            "read_committed",
            ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
            false,
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
            "none",
            ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
            false,
            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
            200,
            ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
            5000,
            ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
            2 << 20);
    return new KafkaConsumer<>(
        settings(required), new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Waits for an answer of the cluster. */
  public <T> T await(Future<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw failure(Objects.requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnreachableException("Stopped waiting for Kafka", e);
    }
  }

  /** Waits for an answer of the cluster, unless that is a failure of an expected kind. */
  public <T> Optional<T> awaitUnless(Future<T> answer, Class<? extends KafkaException> expected) {
    try {
      return Optional.ofNullable(await(answer));
    } catch (SluiceException e) {
      if (expected.isInstance(e.getCause())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Waits a while for an answer of the cluster, and tells whether it has come. */
  public boolean answers(Future<?> answer, long millis) {
    try {
      answer.get(millis, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException notYet) {
      return false;
    } catch (ExecutionException e) {
      throw failure(Objects.requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnreachableException("Stopped waiting for Kafka", e);
    }
  }

  /** Words why no client could be made, which the innermost cause tells. */
  private SluiceException refusal(KafkaException thrown) {
    Throwable cause = thrown;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    // Kafka quotes the part that it cannot read, which may be part of a password.
    return cause instanceof IllegalArgumentException
            && String.valueOf(cause.getMessage()).contains("JAAS")
        ? new ConfigurationException(
            "Cannot read Kafka's sasl.jaas.config: write it as MODULE required username=\"...\" password=\"...\"; with a backslash before any quote or backslash in a value")
        : failure(cause);
  }

  /** Words a client's failure for the user. */
  public SluiceException failure(Throwable cause) {
    String message = "Cannot use Kafka at " + bootstrapServers + ": " + cause.getMessage();
    boolean unreachable =
        cause instanceof RetriableException
            || cause instanceof AuthenticationException
            || (cause instanceof ConfigException && message.contains("No resolvable bootstrap"));
    return unreachable
        ? new UnreachableException(message, cause)
        : new ConfigurationException(message, cause);
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
