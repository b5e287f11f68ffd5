package dev.sluice.ingest.origin;

import com.google.api.client.http.HttpRequestInitializer;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.StorageScopes;
import com.google.api.services.storage.model.StorageObject;
import com.google.auth.http.HttpCredentialsAdapter;
import com.google.auth.oauth2.GoogleCredentials;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Access;
import dev.sluice.schemas.project.WebAddress;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/** A bucket of Google Cloud Storage. */
record GoogleBucket(Storage client, String name) implements Bucket {
  /** A client keeps its access token. */
  private static final Map<Access, Storage> CLIENTS = new ConcurrentHashMap<>();

  static Bucket of(String name, Access access) {
    return new GoogleBucket(CLIENTS.computeIfAbsent(access, GoogleBucket::connect), name);
  }

  @Override
  public Page list(String prefix, boolean deep, Optional<String> page) throws IOException {
    var listed =
        ask(
            prefix,
            client
                    .objects()
                    .list(name)
                    .setPrefix(prefix)
                    .setDelimiter(deep ? null : "/")
                    .setPageToken(page.orElse(null))
                ::execute);
    Map<String, Remote.Facts> objects = new LinkedHashMap<>();
    Objects.requireNonNullElse(listed.getItems(), List.<StorageObject>of())
        .forEach(object -> objects.put(object.getName(), facts(object)));
    return new Page(
        objects, Optional.ofNullable(listed.getNextPageToken()).filter(token -> !token.isEmpty()));
  }

  @Override
  public Remote.Facts inquire(String key) throws IOException {
    return facts(ask(key, client.objects().get(name, key)::execute));
  }

  /** Asks for the generation that was listed, as stored, so that its size is known. */
  @Override
  public InputStream open(String key, Remote.Facts facts) throws IOException {
    Storage.Objects.Get request =
        client
            .objects()
            .get(name, key)
            .setGeneration(facts.version().map(Long::valueOf).orElse(null));
    request.setReturnRawInputStream(true).set("alt", "media");
    HttpResponse response = ask(key, request::executeUnparsed);
    return new CheckedAtEnd(
        response.getContent(),
        facts.sizeBytes().isPresent()
            ? CheckedAtEnd.length(facts.sizeBytes().getAsLong())
            : bytes -> {},
        response::disconnect);
  }

  private static Remote.Facts facts(StorageObject object) {
    return new Remote.Facts(
        object.getSize() == null
            ? OptionalLong.empty()
            : OptionalLong.of(object.getSize().longValue()),
        Optional.ofNullable(object.getGeneration()).map(String::valueOf));
  }

  private <T> T ask(String key, Retry.Attempt<T> request) throws IOException {
    try {
      return request.run();
    } catch (HttpResponseException e) {
      throw Retry.failure(e.getStatusCode(), "gs://" + name + "/" + key);
    }
  }

  private static Storage connect(Access access) {
    Optional<String> endpoint =
        access
            .endpoint()
            .or(() -> Optional.ofNullable(System.getenv("STORAGE_EMULATOR_HOST")))
            .filter(address -> !address.isBlank())
            .map(address -> address.contains("://") ? address : "http://" + address);
    HttpRequestInitializer login = login(access, endpoint);
    Storage.Builder builder =
        new Storage.Builder(
                new NetHttpTransport(),
                GsonFactory.getDefaultInstance(),
                request -> {
                  login.initialize(request);
                  request
                      .setFollowRedirects(false)
                      .setConnectTimeout((int) Retry.TIMEOUT.toMillis())
                      .setReadTimeout((int) Retry.TIMEOUT.toMillis());
                })
            .setApplicationName("sluice");
    endpoint.ifPresent(builder::setRootUrl);
    return builder.build();
  }

  /** Google's own credentials go to Google, and never to an emulator or another endpoint. */
  private static HttpRequestInitializer login(Access access, Optional<String> endpoint) {
    if (access.token().isPresent()) {
      endpoint.map(WebAddress::parse).ifPresent(Web::requireEncryption);
      return request -> request.getHeaders().setAuthorization("Bearer " + access.token().get());
    }
    if (access.anonymous()
        || endpoint
            .filter(address -> !address.matches("https://[\\w.-]+\\.googleapis\\.com/?"))
            .isPresent()) {
      return request -> {};
    }
    try {
      return new HttpCredentialsAdapter(
          GoogleCredentials.getApplicationDefault()
              .createScoped(StorageScopes.DEVSTORAGE_READ_ONLY));
    } catch (IOException e) {
      throw new RefusedException(
          "Cannot find Google credentials; set GOOGLE_APPLICATION_CREDENTIALS to a readable key file,"
              + " or 'anonymous: true' on the entry of a public bucket",
          e);
    }
  }
}
