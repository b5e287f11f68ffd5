package dev.sluice.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One Postgres and one broker for all tests of a JVM: started on first use, deleted at exit. They
 * are embedded ones, unless the build asks for containers.
 */
public final class TestServices {
  private static final boolean IN_CONTAINERS =
      "containers".equals(System.getProperty("sluice.test.servers"));

  private static @Nullable Path directory;
  private static @Nullable EmbeddedPostgres postgres;
  private static @Nullable EmbeddedKafka kafka;

  private TestServices() {}

  /** Returns a superuser's {@code postgresql://} URL. */
  public static String postgresUrl() {
    return IN_CONTAINERS ? ContainerServices.postgresUrl() : embeddedPostgresUrl();
  }

  /** The same for a test that needs the server's files, or is about the embedded server. */
  public static synchronized String embeddedPostgresUrl() {
    if (postgres == null) {
      postgres = EmbeddedPostgres.join(directory());
    }
    return postgres.url();
  }

  /** Returns the bootstrap servers. */
  public static synchronized String kafka() {
    if (IN_CONTAINERS) {
      return ContainerServices.kafka();
    }
    if (kafka == null) {
      kafka = EmbeddedKafka.join(directory());
    }
    return kafka.bootstrapServers();
  }

  private static Path directory() {
    if (directory == null) {
      try {
        directory = Files.createTempDirectory("sluice-test-");
      } catch (IOException e) {
        throw new EmbeddedException("Cannot create a folder for the test services", e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(TestServices::discard));
    }
    return directory;
  }

  private static synchronized void discard() {
    if (kafka != null) {
      kafka.close();
    }
    if (postgres != null) {
      postgres.close();
    }
    try {
      Disk.deleteTree(directory());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
