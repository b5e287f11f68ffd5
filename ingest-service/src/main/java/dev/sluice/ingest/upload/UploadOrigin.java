package dev.sluice.ingest.upload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.ingest.origin.Origin;
import dev.sluice.schemas.error.UnreachableException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;

/** An upload's bytes, read back from its topic. */
record UploadOrigin(UploadTopic topic, Upload upload) implements Origin {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  @Override
  public String name() {
    return upload.content().offer().fileName();
  }

  @Override
  public String location() {
    return upload.location();
  }

  @Override
  public OptionalLong sizeBytes() {
    return OptionalLong.of(upload.sizeBytes());
  }

  @Override
  public Optional<String> fingerprint() {
    return Optional.empty();
  }

  @Override
  public boolean exists() {
    return true;
  }

  @Override
  public boolean isRecording() {
    return upload.content().recorded();
  }

  @Override
  public InputStream open() throws IOException {
    if (topic.end() <= upload.content().lastOffset()) {
      throw lost();
    }
    return new Chunks();
  }

  /** This refuses the upload. A Kafka that is merely away does not, so that is unchecked. */
  private static IOException lost() {
    return new IOException("Kafka has lost it, or its topic was deleted. Send it again");
  }

  private final class Chunks extends InputStream {
    private final Consumer<byte[], byte[]> consumer = topic.cluster().consumer();
    private final byte[] key = upload.id().toString().getBytes(UTF_8);
    private Iterator<ConsumerRecord<byte[], byte[]>> fetched = Collections.emptyIterator();
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private long nextOffset = upload.content().firstOffset();
    private long missingBytes = upload.sizeBytes();

    Chunks() {
      consumer.assign(List.of(topic.partition()));
      consumer.seek(topic.partition(), nextOffset);
    }

    @Override
    public int read() throws IOException {
      return advance() ? chunk.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      if (!advance()) {
        return -1;
      }
      int count = Math.min(length, chunk.remaining());
      chunk.get(target, offset, count);
      return count;
    }

    @Override
    public void close() {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private boolean advance() throws IOException {
      while (!chunk.hasRemaining() && missingBytes > 0) {
        if (nextOffset > upload.content().lastOffset()) {
          throw lost();
        }
        ConsumerRecord<byte[], byte[]> record = next();
        nextOffset = record.offset() + 1;
        if (Arrays.equals(record.key(), key)) {
          chunk = ByteBuffer.wrap(record.value());
          missingBytes -= chunk.remaining();
        }
      }
      return chunk.hasRemaining();
    }

    private ConsumerRecord<byte[], byte[]> next() throws IOException {
      Instant deadline = Instant.now().plus(PATIENCE);
      while (!fetched.hasNext()) {
        if (Instant.now().isAfter(deadline)) {
          throw new UnreachableException("Cannot read " + location() + ": Kafka does not answer");
        }
        try {
          fetched = consumer.poll(POLL).iterator();
        } catch (OffsetOutOfRangeException e) {
          throw lost();
        }
      }
      return fetched.next();
    }
  }
}
