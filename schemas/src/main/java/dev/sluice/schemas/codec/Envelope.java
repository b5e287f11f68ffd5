package dev.sluice.schemas.codec;

import java.util.Arrays;
import dev.sluice.schemas.error.ConfigurationException;

/**
 * The frame of every Kafka record and of the sequencer's state: a version byte, a small JSON header
 * and row bytes.
 */
public record Envelope<T>(T header, byte[] body) {
  private static final int VERSION = 1;

  public static byte[] seal(Object header) {
    return seal(header, new byte[0]);
  }

  public static byte[] seal(Object header, byte[] body) {
    return seal(header, body, body.length);
  }

  public static byte[] seal(Object header, ByteWriter body) {
    return seal(header, body.array(), body.size());
  }

  public static <T> Envelope<T> open(byte[] sealed, Class<T> type) {
    ByteReader in = new ByteReader(sealed);
    checkVersion(in, VERSION, "a record in Kafka");
    return new Envelope<>(Json.read(in.readString(), type), in.readRest());
  }

  /** Reads a version byte, and refuses what a later release wrote. */
  public static void checkVersion(ByteReader in, int known, String what) {
    int version = in.readByte();
    if (version > known) {
      throw new ConfigurationException(
          "Cannot read %s: a newer release of Sluice wrote it (format %d; this one reads up to %d)".formatted(what, version, known));
    }
  }

  private static byte[] seal(Object header, byte[] body, int length) {
    ByteWriter head = new ByteWriter().put(VERSION).putSized(Json.write(header));
    byte[] sealed = Arrays.copyOf(head.array(), head.size() + length);
    System.arraycopy(body, 0, sealed, head.size(), length);
    return sealed;
  }
}
