package dev.sluice.schemas.batch;

import java.util.UUID;

/** Where every source writes. */
public interface BatchSink {
  Batch begin(Request request);

  /** An open batch. Closing it before its end takes it back. */
  interface Batch extends AutoCloseable {
    UUID id();

    void chunk(byte[] rows);

    void end(Trailer trailer);

    @Override
    void close();
  }
}
