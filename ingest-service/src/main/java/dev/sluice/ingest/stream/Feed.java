package dev.sluice.ingest.stream;

import dev.sluice.catalog.Session;
import dev.sluice.ingest.publish.Courier;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A source of streams. One process at a time reads it. */
public interface Feed {

  /** Names its lock, and the stream in the ledger under which its failures are noted. */
  String name();

  /**
   * Marks how far the source has come, and returns a test of whether Postgres holds all up to
   * there. The test uses the given session, and is called often.
   */
  BooleanSupplier present(Session session);

  /** Reads until told to stop, which it asks several times a second. It may return sooner. */
  void read(Courier courier, BooleanSupplier stop);

  /** Returns the streams that it sends. */
  default List<String> streams() {
    return List.of(name());
  }
}
