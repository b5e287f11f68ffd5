package dev.sluice.ingest.delivery;

import java.io.InputStream;
import java.util.OptionalLong;

/** Shows how far the reading of a file has come. */
public interface ReadingProgress {
  /** Returns a stream that reports what is read from the given one, until it is closed. */
  InputStream track(String label, OptionalLong sizeBytes, InputStream stored);
}
