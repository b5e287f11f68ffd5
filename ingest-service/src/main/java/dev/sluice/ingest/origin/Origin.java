package dev.sluice.ingest.origin;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.OptionalLong;

/** The place that a delivery's bytes are read from. */
public interface Origin {
  /** Returns what a delivery without a period is known by. */
  String name();

  /** Returns where it is, for people to read. That holds no secret. */
  String location();

  /** Returns its size as stored, if that is known beforehand. */
  OptionalLong sizeBytes();

  /**
   * Returns a value that changes whenever the content may have. It is empty where nothing vouches
   * for that: for pipes, and for a file that was written a moment ago.
   */
  Optional<String> fingerprint();

  /** Returns false if it is known to be missing. Otherwise {@link #open} may still find that. */
  boolean exists();

  /** Returns whether it is fetched over a network, where a failure is worth another try. */
  default boolean isRemote() {
    return false;
  }

  /** Returns whether its bytes are no file, but a recording of the rows that were read from one. */
  default boolean isRecording() {
    return false;
  }

  /**
   * Returns the bytes as stored. A pipe gives them only once. A stream that is cut short fails
   * rather than ends.
   */
  InputStream open() throws IOException;
}
