package dev.sluice.ingest.origin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.ingest.LocalServer;
import dev.sluice.schemas.error.RefusedException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Web addresses, Google's storage and the delivery API, against local servers. */
class WebOriginsTest {
  private static final String BASIC = "Basic a2V5OnNlY3JldA==";

  private final LocalServer home = new LocalServer();
  private final LocalServer other = new LocalServer();

  @TempDir Path folder;

  @AfterEach
  void stop() {
    home.close();
    other.close();
  }

  @Test
  void sendsCredentialsToTheirOwnHostAloneAndShowsNone() throws IOException {
    redirect("/a b.csv", "/moved");
    redirect("/moved", other.address() + "/data");
    other.serve("/data", "a\n1");
    Origin origin =
        TestOrigins.one(
            folder, "'" + home.address().replace("//", "//key:secret@") + "/a b.csv?sign=x'");

    assertThat(TestOrigins.fetch(origin)).isEqualTo("a\n1");
    assertThat(origin.name()).isEqualTo("a b.csv");
    assertThat(origin.location()).isEqualTo(home.address() + "/a%20b.csv");
    assertThat(origin.fingerprint()).isPresent();
    assertThat(home.requests).contains("GET /a%20b.csv?sign=x " + BASIC, "GET /moved " + BASIC);
    assertThat(other.requests).containsExactly("HEAD /data null", "GET /data null");
  }

  @Test
  void neverSendsCredentialsOrFollowsALinkUnencrypted() {
    assertThatThrownBy(() -> Web.requireEncryption(URI.create("http://example.invalid/a")))
        .hasMessageContaining("use https");
    URI secure = URI.create("https://example.invalid/a");
    assertThatThrownBy(() -> Web.follow(secure, "http://example.invalid/b"))
        .hasMessageContaining("unencrypted");
    assertThatThrownBy(() -> Web.follow(secure, "file:///b"))
        .hasMessageContaining("no web address");
  }

  @Test
  void triesAgainAfterAServerErrorAndACut() throws IOException {
    AtomicInteger downloads = new AtomicInteger();
    home.on(
        "/a.csv",
        exchange -> {
          int attempt = exchange.getRequestMethod().equals("GET") ? downloads.incrementAndGet() : 0;
          if (attempt < 2) {
            exchange.sendResponseHeaders(attempt == 0 ? 405 : 503, -1);
          } else {
            LocalServer.answer(exchange, "a\n1\n2\n".getBytes(UTF_8), attempt == 2 ? 2 : 0);
          }
        });

    assertThat(TestOrigins.fetch(TestOrigins.one(folder, "'" + home.address() + "/a.csv'")))
        .isEqualTo("a\n1\n2\n");
    assertThat(downloads).hasValue(3);
  }

  @Test
  void noticesACutInABodyWhoseLengthIsNotGiven() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      new Thread(
              () -> {
                for (String body : List.of("", "a\n1\n", "a\n1\n2\n", "a\n1\n2\n", "a\n1\n2\n")) {
                  try (Socket client = server.accept()) {
                    assertThat(
                            new BufferedReader(
                                    new InputStreamReader(client.getInputStream(), UTF_8))
                                .lines()
                                .takeWhile(line -> !line.isEmpty())
                                .count())
                        .isPositive();
                    client
                        .getOutputStream()
                        .write(("HTTP/1.0 200 OK\r\n\r\n" + body).getBytes(UTF_8));
                  } catch (IOException e) {
                    return;
                  }
                }
              })
          .start();

      assertThat(
              TestOrigins.fetch(
                  TestOrigins.one(
                      folder, "'http://127.0.0.1:" + server.getLocalPort() + "/a.csv'")))
          .isEqualTo("a\n1\n2\n");
    }
  }

  @Test
  void refusesAnEndlessRedirect() {
    redirect("/a.csv", "/a.csv");

    assertThatThrownBy(
            () -> TestOrigins.fetch(TestOrigins.one(folder, "'" + home.address() + "/a.csv'")))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("redirects more than 10 times");
  }

  @Test
  void pagesThroughAGoogleBucketAndHoldsADownloadToItsListedSize() throws IOException {
    AtomicInteger downloads = new AtomicInteger();
    home.on(
        "/",
        exchange -> {
          String query = Objects.toString(exchange.getRequestURI().getQuery(), "");
          String object = "{'name':'in/2024-%s.csv','size':'6','generation':'7'}";
          String answer;
          if (query.contains("alt=media")) {
            answer = downloads.incrementAndGet() == 1 ? "a\n1\n" : "a\n1\n2\n";
          } else if (exchange.getRequestURI().getPath().endsWith(".csv")) {
            answer = object.formatted("01");
          } else {
            answer =
                query.contains("pageToken=two")
                    ? "{'items':[" + object.formatted("01") + "]}"
                    : "{'nextPageToken':'two','items':[" + object.formatted("02") + "]}";
          }
          LocalServer.answer(exchange, answer.replace('\'', '"').getBytes(UTF_8), 0);
        });
    String entry = "{file: 'gs://inbox/in/%s.csv', endpoint: '" + home.address() + "', token: t}";

    List<Found> found = TestOrigins.list(folder, entry.formatted("{period}"));

    assertThat(found)
        .extracting(file -> file.origin().location())
        .containsExactly("gs://inbox/in/2024-01.csv", "gs://inbox/in/2024-02.csv");
    assertThat(TestOrigins.fetch(found.get(0).origin())).isEqualTo("a\n1\n2\n");
    assertThat(TestOrigins.one(folder, entry.formatted("2024-01")).fingerprint()).contains("7");
    assertThat(home.requests)
        .allMatch(request -> request.endsWith("Bearer t"))
        .anyMatch(
            request ->
                request.contains("/o/in%2F2024-01.csv?") && request.contains("generation=7"));
  }

  @Test
  void asksTheDeliveryApiForItsAccountAndDownloads() throws IOException {
    String delivery =
        "{'deliveryId':'%s','deliveryType':'%s','deliverySource':%s,'deliveryTarget':'%s','downloadUrl':'"
            + other.address()
            + "/zip?sign=x'}";
    home.serve("/accounts", "[{\"accountId\": 12}]")
        .serve(
            "/deliveries",
            List.of(
                    delivery.formatted("c", "mutation", "'20240205'", "20240304"),
                    delivery.formatted("b", "mutation", "'20240101'", "20240205"),
                    delivery.formatted("a", "complete", "null", "20240101"))
                .toString()
                .replace('\'', '"'));
    other.serve("/zip", "content");

    List<Found> found =
        TestOrigins.list(
            folder,
            "{api: '@/deliveries', accounts: '@/accounts', since: 2024-01-31, user: key, password: secret}"
                .replace("@", home.address()));

    assertThat(found)
        .extracting(file -> file.origin().name(), file -> file.period().orElseThrow().name())
        .containsExactly(
            tuple("mutation_20240101-20240205.zip", "2024-02-05"),
            tuple("mutation_20240205-20240304.zip", "2024-03-04"));
    assertThat(TestOrigins.fetch(found.get(0).origin())).isEqualTo("content");
    assertThat(home.requests.get(1))
        .matches(
            "GET /deliveries\\?deliveryType=mutation&accountId=12&from=20240201&to=\\d{8} "
                + BASIC);
    assertThat(other.requests).containsExactly("GET /zip?sign=x null");
  }

  private void redirect(String path, String target) {
    home.on(
        path,
        exchange -> {
          exchange.getResponseHeaders().add("Location", target);
          exchange.sendResponseHeaders(302, -1);
        });
  }
}
