package dev.sluice.ingest.origin;

import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Access;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** A bucket of Amazon S3, or of a service that speaks its protocol. */
record S3Bucket(S3Client client, String name) implements Bucket {
  /** A client is slow to make, and keeps connections and credentials. */
  private static final Map<Access, S3Client> CLIENTS = new ConcurrentHashMap<>();

  static Bucket of(String name, Access access) {
    return new S3Bucket(CLIENTS.computeIfAbsent(access, S3Bucket::connect), name);
  }

  @Override
  public Page list(String prefix, boolean deep, Optional<String> page) throws IOException {
    ListObjectsV2Response listed =
        ask(
            prefix,
            () ->
                client.listObjectsV2(
                    request ->
                        request
                            .bucket(name)
                            .prefix(prefix)
                            .delimiter(deep ? null : "/")
                            .continuationToken(page.orElse(null))));
    Map<String, Remote.Facts> objects = new LinkedHashMap<>();
    listed
        .contents()
        .forEach(object -> objects.put(object.key(), facts(object.size(), object.eTag())));
    return new Page(
        objects,
        Optional.ofNullable(listed.nextContinuationToken()).filter(token -> !token.isEmpty()));
  }

  @Override
  public Remote.Facts inquire(String key) throws IOException {
    HeadObjectResponse head =
        ask(key, () -> client.headObject(request -> request.bucket(name).key(key)));
    return facts(head.contentLength(), head.eTag());
  }

  @Override
  public InputStream open(String key, Remote.Facts facts) throws IOException {
    ResponseInputStream<GetObjectResponse> object =
        ask(key, () -> client.getObject(request -> request.bucket(name).key(key)));
    long expected =
        Objects.requireNonNullElse(
            object.response().contentLength(), facts.sizeBytes().orElseThrow());
    // The client reports a wrong checksum or length with an unchecked exception.
    InputStream content =
        new FilterInputStream(object) {
          @Override
          public int read(byte[] target, int offset, int length) throws IOException {
            try {
              return object.read(target, offset, length);
            } catch (SdkClientException e) {
              throw new IOException(e.getMessage(), e);
            }
          }
        };
    return new CheckedAtEnd(content, CheckedAtEnd.length(expected), object::abort);
  }

  private static Remote.Facts facts(long sizeBytes, @Nullable String tag) {
    return new Remote.Facts(
        OptionalLong.of(sizeBytes),
        Optional.ofNullable(tag).map(known -> known.replace("\"", "") + " " + sizeBytes));
  }

  private <T> T ask(String key, Supplier<T> request) throws IOException {
    String location = "s3://" + name + "/" + key;
    try {
      return request.get();
    } catch (SdkServiceException e) {
      throw Retry.failure(e.statusCode(), location);
    } catch (SdkClientException e) {
      if (ExceptionUtils.indexOfType(e, IOException.class) >= 0) {
        throw new IOException(e.getMessage(), e);
      }
      throw new RefusedException(
          String.valueOf(e.getMessage()).startsWith("Unable to load credentials")
              ? "Cannot read %s: there are no AWS credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or 'anonymous: true' on the entry of a public bucket"
                  .formatted(location)
              : "Cannot read " + location + ": " + e.getMessage(),
          e);
    }
  }

  private static S3Client connect(Access access) {
    boolean elsewhere =
        access.endpoint().isPresent()
            || System.getenv("AWS_ENDPOINT_URL_S3") != null
            || System.getenv("AWS_ENDPOINT_URL") != null;
    S3ClientBuilder builder =
        S3Client.builder()
            .credentialsProvider(credentials(access))
            .region(access.region().map(Region::of).orElseGet(S3Bucket::usualRegion))
            .crossRegionAccessEnabled(!elsewhere)
            .forcePathStyle(elsewhere)
            // Retry covers a download's body too, which the client's own retries do not.
            .overrideConfiguration(
                settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry()))
            .httpClientBuilder(
                Apache5HttpClient.builder()
                    .connectionTimeout(Retry.TIMEOUT)
                    .socketTimeout(Retry.TIMEOUT));
    access.endpoint().map(URI::create).ifPresent(builder::endpointOverride);
    return builder.build();
  }

  /** Any region will do as the last resort, since the client follows a bucket to its own. */
  private static Region usualRegion() {
    return new AwsRegionProviderChain(
            new SystemSettingsRegionProvider(),
            new AwsProfileRegionProvider(),
            () -> Region.US_EAST_1)
        .getRegion();
  }

  private static AwsCredentialsProvider credentials(Access access) {
    if (access.anonymous()) {
      return AnonymousCredentialsProvider.create();
    }
    if (access.user().isEmpty()) {
      return DefaultCredentialsProvider.builder().build();
    }
    String id = access.user().get();
    String secret = access.password().orElseThrow();
    return StaticCredentialsProvider.create(
        access.token().isPresent()
            ? AwsSessionCredentials.create(id, secret, access.token().get())
            : AwsBasicCredentials.create(id, secret));
  }
}
