package dev.sluice.embedded;

import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.kafka.KafkaContainer;

/** The tests' servers in Docker. Testcontainers removes them when the JVM ends. */
final class ContainerServices {
  private static final int POSTGRES_PORT = 5432;
  private static final String PASSWORD = UUID.randomUUID().toString();

  private static @Nullable PostgresContainer postgres;
  private static @Nullable KafkaContainer kafka;

  private ContainerServices() {}

  static synchronized String postgresUrl() {
    if (postgres == null) {
      postgres = new PostgresContainer();
    }
    postgres.start();
    return "postgresql://sluice:%s@%s:%d/postgres"
        .formatted(PASSWORD, postgres.getHost(), postgres.getMappedPort(POSTGRES_PORT));
  }

  static synchronized String kafka() {
    if (kafka == null) {
      kafka =
          new KafkaContainer("apache/kafka:4.4.0")
              .withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false")
              .withEnv("KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS", "1");
    }
    kafka.start();
    return kafka.getBootstrapServers();
  }

  /** With the user, the locale and the log level of the embedded one. */
  private static final class PostgresContainer extends GenericContainer<PostgresContainer> {
    PostgresContainer() {
      super("postgres:18");
      addExposedPort(POSTGRES_PORT);
      addEnv("POSTGRES_USER", "sluice");
      addEnv("POSTGRES_PASSWORD", PASSWORD);
      addEnv(
          "POSTGRES_INITDB_ARGS",
          "--encoding=UTF8 --locale=C --locale-provider=builtin --builtin-locale=C.UTF-8");
      setCommand("postgres", "-c", "wal_level=logical", "-c", "max_connections=200");
      // The image starts the server once to set it up, and then again.
      setWaitStrategy(
          Wait.forLogMessage(".*ready to accept connections.*\\s", 2)
              .withStartupTimeout(Duration.ofMinutes(2)));
    }
  }
}
