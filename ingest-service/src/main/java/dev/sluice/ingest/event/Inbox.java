package dev.sluice.ingest.event;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.SessionPool;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.InputTopics;
import dev.sluice.catalog.kafka.Offsets;
import dev.sluice.catalog.ledger.EventIds;
import dev.sluice.catalog.ledger.Rejects;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.ingest.format.EventSplitter;
import dev.sluice.ingest.format.TooLargeException;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.row.Reject;
import java.io.IOException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Takes requests of events into their datasets' inbox topics, from which they are read like any
 * others. So what Kafka has acknowledged outlives a crash and a recovery. For any number of
 * threads.
 */
public final class Inbox implements AutoCloseable {
  public static final long MAX_EVENTS = 1_000_000;
  public static final long MAX_BYTES = 256 << 20;
  public static final int MAX_COMPRESSED_BYTES = 32 << 20;

  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Project project;
  private final SessionPool sessions;
  private final Cluster cluster;
  private final Producer<byte[], byte[]> producer;

  /** A request that Kafka holds. */
  public record Ticket(
      String dataset, long events, String topic, String topicId, long offset, String origin) {

    /** Tells whether Postgres holds it. */
    public boolean isCommitted(Session session) {
      return Offsets.committed(session, Streams.ofEvents(dataset))
          .next(new TopicPartition(topic, 0), topicId)
          .filter(next -> next > offset)
          .isPresent();
    }

    /** Says why it will not be committed for now. */
    public Optional<String> problem(Session session) {
      return new Streams(session).find(Streams.ofEvents(dataset)).flatMap(Streams.Entry::problem);
    }

    /** Returns its rejected events, once it is committed. A resend has those of the first. */
    public List<Reject> rejects(Session session) {
      return new Rejects(session).from(dataset, origin);
    }
  }

  /** A request that is being read. Nothing is sent unless it ends. */
  public final class Draft {
    private final String dataset;
    private final Optional<String> key;
    private final EventSplitter splitter;
    private final MessageDigest content = DigestUtils.getSha256Digest();
    private final RequestRecord.Packer packer = new RequestRecord.Packer();
    private long bytes;

    private Draft(Dataset dataset, Optional<String> key) {
      this.dataset = dataset.name();
      this.splitter = new EventSplitter(dataset, project.timeZone());
      this.key = key;
    }

    /**
     * Adds an event, good or bad, without its excluded fields, or throws {@link TooLargeException}.
     */
    public void add(long line, byte[] event) throws IOException {
      byte[] kept = splitter.withoutExcluded(event);
      packer.add(line, kept);
      if (key.isPresent()) {
        content.update(kept);
        content.update((byte) '\n');
      }
      bytes += event.length;
      if (packer.events() > MAX_EVENTS
          || bytes > MAX_BYTES
          || packer.packedBytes() > MAX_COMPRESSED_BYTES) {
        throw new TooLargeException(
            String.format(
                Locale.ROOT,
                "A request takes at most %,d events and %d MiB, which compress to at most %d MiB. Send several",
                MAX_EVENTS,
                MAX_BYTES >> 20,
                MAX_COMPRESSED_BYTES >> 20));
      }
    }

    /**
     * Returns once Kafka holds the request, or throws {@link UnreachableException}.
     *
     * @throws RefusedException if its key came before with other events
     */
    public Ticket send() throws IOException {
      Optional<String> identity = key.map(this::claim);
      String topic = InputTopics.inbox(project.name(), dataset);
      // Looked up each time, since the topic may have been deleted with the broker's data.
      String topicId = new InputTopics(cluster).idOf(topic);
      RequestRecord.Header header =
          new RequestRecord.Header(
              key.orElseGet(() -> UUID.randomUUID().toString()), identity, packer.events());
      Future<RecordMetadata> sent =
          producer.send(new ProducerRecord<>(topic, 0, null, packer.seal(header)));
      if (!cluster.answers(sent, PATIENCE.toMillis())) {
        throw new UnreachableException(
            "Kafka at " + cluster.bootstrapServers() + " does not answer");
      }
      return new Ticket(
          dataset, header.events(), topic, topicId, cluster.await(sent).offset(), header.origin());
    }

    /** Only the same events count as a resend, even once the key has expired. */
    private String claim(String given) {
      String digest = HexFormat.of().formatHex(content.digest());
      if (!sessions.call(session -> new EventIds(session).claim(dataset, given, digest))) {
        throw new RefusedException(
            "Cannot use this Idempotency-Key: it came before with other events");
      }
      return digest + " " + given;
    }
  }

  /** Makes the inbox topics. Readers that start afterwards have no need to discover them. */
  public Inbox(Project project, Cluster cluster, SessionPool sessions) {
    this.project = project;
    this.sessions = sessions;
    this.cluster = cluster;
    new InputTopics(cluster)
        .create(
            project.datasets().stream()
                .filter(Events::areTakenBy)
                .map(dataset -> InputTopics.inbox(project.name(), dataset.name()))
                .toList());
    producer = cluster.producer(PATIENCE);
  }

  /** Begins a request to a dataset that {@linkplain Events#areTakenBy takes events}. */
  public Draft begin(Dataset dataset, Optional<String> idempotencyKey) {
    return new Draft(dataset, idempotencyKey);
  }

  @Override
  public void close() {
    producer.close(PATIENCE);
  }
}
