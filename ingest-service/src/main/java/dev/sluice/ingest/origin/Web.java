package dev.sluice.ingest.origin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Access;
import dev.sluice.schemas.project.WebAddress;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.client5.http.utils.URIUtils;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;

/** Fetches web addresses. Credentials go to the host that they were given for, and to no other. */
final class Web {
  private static final int MAX_REDIRECTS = 10;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final String LOOPBACK = "(?i)localhost|127(\\.\\d+){3}|\\[::1]";

  /** Times of change are in whole seconds, so one this recent may hide a second change. */
  private static final Duration SETTLING_TIME = Duration.ofSeconds(2);

  private static final CloseableHttpClient CLIENT =
      HttpClients.custom()
          .useSystemProperties()
          .setUserAgent("sluice")
          .disableRedirectHandling()
          .disableAutomaticRetries()
          .disableContentCompression()
          .disableCookieManagement()
          .setConnectionReuseStrategy((request, response, context) -> false)
          .setConnectionManager(
              PoolingHttpClientConnectionManagerBuilder.create()
                  .setDefaultConnectionConfig(
                      ConnectionConfig.custom()
                          .setConnectTimeout(Timeout.of(Retry.TIMEOUT))
                          .setSocketTimeout(Timeout.of(Retry.TIMEOUT))
                          .build())
                  .build())
          .build();

  private final String home;
  private final Optional<String> authorization;

  /** Takes the address that the credentials are for. They may also stand in front of its host. */
  Web(URI address, Access access) {
    home = host(address);
    authorization =
        access
            .token()
            .map(token -> "Bearer " + token.strip())
            .or(
                () ->
                    access
                        .user()
                        .map(user -> user + ":" + access.password().orElse(""))
                        .or(() -> Optional.ofNullable(address.getUserInfo()))
                        .map(
                            login ->
                                "Basic "
                                    + Base64.getEncoder().encodeToString(login.getBytes(UTF_8))));
    if (authorization.isPresent()) {
      requireEncryption(address);
    }
  }

  static Origin file(String address, Access access) {
    URI uri = WebAddress.parse(address);
    Web web = new Web(uri, access);
    return new Remote(
        WebAddress.fileName(address),
        WebAddress.shown(address),
        () -> web.inquire(uri),
        facts -> web.open(uri, facts));
  }

  static void requireEncryption(URI address) {
    if (!isEncrypted(address) && !String.valueOf(address.getHost()).matches(LOOPBACK)) {
      throw new RefusedException(
          "Cannot send credentials to " + shown(address) + " unencrypted; use https");
    }
  }

  InputStream open(URI address, Remote.Facts facts) throws IOException {
    CloseableHttpResponse response = get(address);
    HttpEntity body = response.getEntity();
    CheckedAtEnd.Check check;
    if (body.isChunked() || body.getContentLength() >= 0) {
      check = bytes -> {}; // The client notices a cut.
    } else {
      // The body ends where the connection does, so only a second opinion can show a cut.
      check =
          bytes ->
              CheckedAtEnd.length(
                      facts.sizeBytes().isPresent()
                          ? facts.sizeBytes().getAsLong()
                          : measure(address))
                  .run(bytes);
    }
    return new CheckedAtEnd(body.getContent(), check, () -> response.close(CloseMode.IMMEDIATE));
  }

  /** Many servers, and signed links, refuse HEAD. The download then tells all. */
  private Remote.Facts inquire(URI address) throws IOException {
    try (CloseableHttpResponse head = send("HEAD", address)) {
      if (head.getCode() != 200) {
        return Remote.Facts.NONE;
      }
      Optional<String> length =
          header(head, "Content-Length").filter(text -> text.matches("[1-9]\\d{0,17}"));
      Optional<String> version =
          header(head, "ETag").filter(tag -> !tag.startsWith("W/")).or(() -> settledTime(head));
      return new Remote.Facts(
          length.stream().mapToLong(Long::parseLong).findFirst(),
          version.map(known -> known + " " + length.orElse("")));
    } catch (NoHttpResponseException e) {
      return Remote.Facts.NONE;
    }
  }

  private long measure(URI address) throws IOException {
    try (CloseableHttpResponse response = get(address)) {
      return response.getEntity().getContent().transferTo(OutputStream.nullOutputStream());
    }
  }

  private CloseableHttpResponse get(URI address) throws IOException {
    CloseableHttpResponse response = send("GET", address);
    if (response.getCode() != 200) {
      response.close(CloseMode.IMMEDIATE);
      throw Retry.failure(response.getCode(), shown(address));
    }
    return response;
  }

  private CloseableHttpResponse send(String method, URI start) throws IOException {
    URI address = start;
    for (int hops = 0; hops <= MAX_REDIRECTS; hops++) {
      ClassicHttpRequest request =
          new BasicClassicHttpRequest(
              method, URI.create(address.toASCIIString().replaceFirst("^(\\w+://)[^/?#]*@", "$1")));
      if (authorization.isPresent() && host(address).equals(home)) {
        request.setHeader("Authorization", authorization.get());
      }
      CloseableHttpResponse response =
          CloseableHttpResponse.adapt(CLIENT.executeOpen(null, request, null));
      Optional<String> target = header(response, "Location");
      if (!REDIRECTS.contains(response.getCode()) || target.isEmpty()) {
        return response;
      }
      response.close(CloseMode.IMMEDIATE);
      address = follow(address, target.get());
    }
    throw new RefusedException(
        "Cannot read " + shown(start) + ": it redirects more than " + MAX_REDIRECTS + " times");
  }

  /** Returns the address that a server refers to. */
  static URI follow(URI from, String target) {
    URI to;
    try {
      to = WebAddress.parse(URIUtils.resolve(from, target.replace(" ", "%20")).toString());
    } catch (IllegalArgumentException | ConfigurationException e) {
      throw new RefusedException(
          "Cannot read " + shown(from) + ": it refers to what is no web address");
    }
    if (isEncrypted(from) && !isEncrypted(to)) {
      throw new RefusedException(
          "Cannot read " + shown(from) + ": it refers to the unencrypted " + shown(to));
    }
    return to;
  }

  private static Optional<String> settledTime(HttpResponse head) {
    Instant changed = DateUtils.parseStandardDate(head, "Last-Modified");
    Instant now = DateUtils.parseStandardDate(head, "Date");
    return changed != null && now != null && changed.plus(SETTLING_TIME).isBefore(now)
        ? Optional.of(changed.toString())
        : Optional.empty();
  }

  private static Optional<String> header(HttpResponse response, String name) {
    return Optional.ofNullable(response.getFirstHeader(name)).map(Header::getValue);
  }

  private static boolean isEncrypted(URI address) {
    return "https".equalsIgnoreCase(address.getScheme());
  }

  private static String host(URI address) {
    return (address.getScheme() + "://" + address.getRawAuthority().replaceFirst(".*@", ""))
        .toLowerCase(Locale.ROOT);
  }

  private static String shown(URI address) {
    return WebAddress.shown(address.toString());
  }
}
