package dev.sluice.ingest.event;

import dev.sluice.schemas.codec.Envelope;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** The events of one request as a single Kafka record, which makes them whole or absent. */
record RequestRecord(Header header, byte[] packed) {

  /**
   * What is known of the request.
   *
   * @param name tells its rejected events from those of others
   * @param key what its resends share: its idempotency key, and the digest of its events
   */
  record Header(String name, Optional<String> key, long events) {
    String origin() {
      return "request " + name + ", line";
    }
  }

  /** Compresses events as they come. */
  static final class Packer {
    private final ByteArrayOutputStream packed = new ByteArrayOutputStream();
    private final DataOutputStream out;
    private final Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    private long events;

    Packer() {
      out =
          new DataOutputStream(
              new BufferedOutputStream(new DeflaterOutputStream(packed, deflater)));
    }

    void add(long line, byte[] event) throws IOException {
      out.writeLong(line);
      out.writeInt(event.length);
      out.write(event);
      events++;
    }

    long events() {
      return events;
    }

    int packedBytes() {
      return packed.size();
    }

    byte[] seal(Header header) throws IOException {
      out.close();
      deflater.end();
      return Envelope.seal(header, packed.toByteArray());
    }
  }

  /** Returns nothing for a record that somebody else has put in the inbox. */
  static Optional<RequestRecord> open(byte @Nullable [] value) {
    if (value == null || value.length == 0 || value[0] < 1 || value[0] >= '\t') {
      return Optional.empty();
    }
    Envelope<Header> envelope = Envelope.open(value, Header.class);
    return Optional.of(new RequestRecord(envelope.header(), envelope.body()));
  }

  /** Hands over each event with its line. */
  void forEach(ObjLongConsumer<byte[]> action) {
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(new InflaterInputStream(new ByteArrayInputStream(packed))))) {
      for (long i = 0; i < header.events; i++) {
        long line = in.readLong();
        action.accept(in.readNBytes(in.readInt()), line);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
