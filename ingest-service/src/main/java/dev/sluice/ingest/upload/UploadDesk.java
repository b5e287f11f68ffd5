package dev.sluice.ingest.upload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.SessionPool;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.ingest.delivery.DryRun;
import dev.sluice.ingest.delivery.Recording;
import dev.sluice.ingest.origin.Spool;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Takes uploads in, from any number of threads. It needs Kafka and Postgres, but no builder. */
public final class UploadDesk implements AutoCloseable {
  /** The size of the largest upload. */
  public static final long MAX_BYTES = 16L << 30;

  private static final long MAX_BACKLOG_BYTES = 2 * MAX_BYTES;
  private static final long MAX_BACKLOG_UPLOADS = 1000;
  private static final int CHUNKS_IN_FLIGHT = 4;
  private static final long PATIENCE_MILLIS = 15_000;

  private final Project project;
  private final SessionPool sessions;
  private final Cluster cluster;
  private final UploadTopic topic;
  private final Producer<byte[], byte[]> producer;

  private record Stored(long firstOffset, long lastOffset, long sizeBytes) {}

  public UploadDesk(SessionPool sessions, Cluster cluster, Project project) {
    this.project = project;
    this.sessions = sessions;
    this.cluster = cluster;
    this.topic = new UploadTopic(cluster, project.name());
    this.producer = cluster.producer(Duration.ofMillis(PATIENCE_MILLIS));
  }

  /**
   * Returns once the upload is certain to be relayed. With a key that is known, it returns the
   * upload that took the key instead.
   *
   * @throws RefusedException if that upload had other content or terms, or if the dataset excludes
   *     fields and the file cannot be read to drop them
   */
  public Upload accept(Dataset dataset, Terms terms, Optional<String> key, InputStream body)
      throws IOException {
    MessageDigest sha = DigestUtils.getSha256Digest();
    sha.update(Json.write(terms).getBytes(UTF_8));
    InputStream bytes = new DigestInputStream(body, sha);
    Optional<Upload> earlier =
        key.flatMap(given -> ledger(uploads -> uploads.findByKey(dataset.name(), given)));
    if (earlier.isPresent()) {
      bytes.transferTo(OutputStream.nullOutputStream());
      return requireSame(earlier.get(), hex(sha));
    }
    requireRoom();
    UUID id = UUID.randomUUID();
    if (dataset.exclude().isEmpty()) {
      return queue(id, dataset, terms, key, bytes, () -> hex(sha));
    }
    try (Spool file = new Spool(new Incoming(terms.fileName(), bytes))) {
      String digest = hex(sha);
      try (InputStream rows =
          Recording.of(project, dataset, file, terms.offer(dataset.mode(), id, digest))) {
        return queue(id, dataset, terms, key, rows, () -> digest);
      }
    }
  }

  /** Tells what a load would make of a file, and keeps nothing of it. */
  public DryRun.Result rehearse(Dataset dataset, Terms terms, InputStream body) {
    return DryRun.of(
        project, dataset, new Incoming(terms.fileName(), body), (label, size, stored) -> stored);
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  /** Takes what yields the request's digest once the bytes have been read. */
  private Upload queue(
      UUID id,
      Dataset dataset,
      Terms terms,
      Optional<String> key,
      InputStream bytes,
      Supplier<String> digestAtEnd)
      throws IOException {
    long from = topic.end();
    sessions.run(session -> new Uploads(session).begin(id, dataset.name(), from));
    try {
      Stored stored = store(id, bytes);
      String digest = digestAtEnd.get();
      Upload.Content content =
          new Upload.Content(
              terms.offer(dataset.mode(), id, digest),
              digest,
              !dataset.exclude().isEmpty(),
              stored.firstOffset,
              stored.lastOffset);
      return requireSame(
          ledger(uploads -> uploads.queue(id, dataset.name(), content, stored.sizeBytes, key))
              .orElseThrow(
                  () ->
                      new UnreachableException(
                          "Cannot take the upload: it was given up meanwhile. Send it again")),
          digest);
    } finally {
      abandonUnlessQueued(id);
    }
  }

  /** The last chunk is short, and may be empty. */
  private Stored store(UUID id, InputStream bytes) throws IOException {
    Deque<Future<RecordMetadata>> inFlight = new ArrayDeque<>();
    LongSummaryStatistics offsets = new LongSummaryStatistics();
    long sizeBytes = 0;
    for (boolean more = true; more; ) {
      byte[] chunk = bytes.readNBytes(BatchRecord.TARGET_BYTES);
      more = chunk.length == BatchRecord.TARGET_BYTES;
      sizeBytes += chunk.length;
      inFlight.add(
          producer.send(
              new ProducerRecord<>(
                  topic.partition().topic(), 0, id.toString().getBytes(UTF_8), chunk)));
      while (inFlight.size() > (more ? CHUNKS_IN_FLIGHT : 0)) {
        offsets.accept(offset(inFlight.remove()));
      }
      if (more) {
        long received = sizeBytes;
        sessions.run(session -> new Uploads(session).received(id, received));
      }
    }
    return new Stored(offsets.getMin(), offsets.getMax(), sizeBytes);
  }

  private long offset(Future<RecordMetadata> chunk) {
    if (!cluster.answers(chunk, PATIENCE_MILLIS)) {
      throw new UnreachableException("Cannot take the upload: Kafka is away or full");
    }
    return cluster.await(chunk).offset();
  }

  private void requireRoom() {
    Uploads.Backlog backlog = ledger(Uploads::backlog);
    if (backlog.uploads() >= MAX_BACKLOG_UPLOADS || backlog.bytes() >= MAX_BACKLOG_BYTES) {
      throw new UnreachableException(
          "Cannot take the upload while %d others, of %d MiB, wait to be loaded"
              .formatted(backlog.uploads(), backlog.bytes() >> 20));
    }
  }

  private void abandonUnlessQueued(UUID id) {
    try {
      sessions.run(session -> new Uploads(session).abandon(id));
    } catch (UnreachableException | PostgresException e) {
      // The relay prunes it later, and the sender is owed the answer that it would have had.
    }
  }

  private <T> T ledger(Function<Uploads, T> work) {
    return sessions.call(session -> work.apply(new Uploads(session)));
  }

  private static Upload requireSame(Upload upload, String digest) {
    if (!upload.content().digest().equals(digest)) {
      throw new RefusedException(
          "Cannot use this Idempotency-Key: it came before with another body or other parameters");
    }
    return upload;
  }

  private static String hex(MessageDigest sha) {
    return HexFormat.of().formatHex(sha.digest());
  }
}
