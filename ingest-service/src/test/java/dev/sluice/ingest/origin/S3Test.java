package dev.sluice.ingest.origin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.error.UnreachableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Against S3Proxy, a server that checks signatures. */
class S3Test {
  private static final String LARGE = "a\n" + "row\n".repeat(50_000);
  private static S3Proxy server;
  private static S3Client client;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws Exception {
    server =
        S3Proxy.builder()
            .blobStore(new TransientNio2BlobStore())
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V4, "id", "secret")
            .build();
    server.start();
    client =
        S3Client.builder()
            .endpointOverride(URI.create("http://127.0.0.1:" + server.getPort()))
            .region(Region.US_EAST_1)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("id", "secret")))
            .build();
    client.createBucket(request -> request.bucket("inbox"));
    put("large.csv", LARGE);
  }

  @AfterAll
  static void stop() throws Exception {
    client.close();
    server.stop();
  }

  @Test
  void listsPastTheFirstThousandObjects() throws IOException {
    LocalDate first = LocalDate.of(2020, 1, 1);
    IntStream.range(0, 1050)
        .parallel()
        .forEach(day -> put("days/" + first.plusDays(day) + ".csv", "a\n" + day));
    put("days/old/2019-01-01.csv", "a\nold");
    put("days/notes.csv", "");

    List<Found> found =
        TestOrigins.list(folder, entry("days/{period}.csv", server.getPort(), "secret"));

    assertThat(found)
        .extracting(day -> day.period().orElseThrow().name())
        .isEqualTo(first.datesUntil(first.plusDays(1050)).map(LocalDate::toString).toList());
    assertThat(TestOrigins.fetch(found.get(1049).origin())).isEqualTo("a\n1049");
    assertThat(origin("days/**/2019*").name()).isEqualTo("old/2019-01-01.csv");
  }

  @Test
  void vouchesForAnObjectUntilItChanges() throws IOException {
    put("å b+c.csv", "a\n1");
    Optional<String> listed = origin("å*").fingerprint();

    assertThat(origin("å b+c.csv").fingerprint()).isPresent().isEqualTo(listed);
    put("å b+c.csv", "a\n2");
    assertThat(origin("å*").fingerprint()).isNotEqualTo(listed);
    assertThat(TestOrigins.fetch(origin("å*"))).isEqualTo("a\n2");
    assertThat(origin("gone.csv").exists()).isFalse();
  }

  @Test
  void refusesAWrongSecretWithoutShowingIt() {
    assertThatThrownBy(() -> TestOrigins.list(folder, entry("*.csv", server.getPort(), "mistyped")))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("403; check the credentials")
        .hasMessageNotContaining("mistyped");
  }

  @Test
  void fetchesABrokenDownloadAgainAndNeverTakesAPart() throws IOException {
    AtomicInteger cuts = new AtomicInteger(1);
    try (ServerSocket relay = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      new Thread(() -> relay(relay, cuts)).start();
      Origin origin = TestOrigins.one(folder, entry("large.csv", relay.getLocalPort(), "secret"));

      assertThat(TestOrigins.fetch(origin)).isEqualTo(LARGE);
      assertThat(cuts.getAndSet(100)).isNegative();
      assertThatThrownBy(() -> TestOrigins.fetch(origin))
          .isInstanceOf(UnreachableException.class)
          .hasMessageContaining("s3://inbox/large.csv in 4 attempts");
    }
  }

  /** Passes connections on to the server, and closes some in the middle of the large object. */
  private static void relay(ServerSocket relay, AtomicInteger cuts) {
    while (!relay.isClosed()) {
      try (Socket near = relay.accept();
          Socket far = new Socket(InetAddress.getLoopbackAddress(), server.getPort())) {
        new Thread(() -> forward(near, far)).start();
        byte[] buffer = new byte[8192];
        int passed = 0;
        for (int count; (count = far.getInputStream().read(buffer)) >= 0; passed += count) {
          if (passed > LARGE.length() / 2) {
            if (cuts.getAndDecrement() > 0) {
              break;
            }
            passed = -LARGE.length() / 2;
          }
          near.getOutputStream().write(buffer, 0, count);
        }
      } catch (IOException e) {
        // One side has hung up.
      }
    }
  }

  private static void forward(Socket near, Socket far) {
    try (far) {
      near.getInputStream().transferTo(far.getOutputStream());
    } catch (IOException e) {
      // One side has hung up.
    }
  }

  private Origin origin(String key) {
    return TestOrigins.one(folder, entry(key, server.getPort(), "secret"));
  }

  private static String entry(String key, int port, String secret) {
    return "{file: 's3://inbox/%s', endpoint: 'http://127.0.0.1:%d', region: us-east-1, user: id, password: %s}"
        .formatted(key, port, secret);
  }

  private static void put(String key, String content) {
    client.putObject(request -> request.bucket("inbox").key(key), RequestBody.fromString(content));
  }
}
