package dev.sluice.ingest.cdc;

import dev.sluice.ingest.cdc.engine.Change;
import dev.sluice.ingest.cdc.engine.Engine;
import dev.sluice.schemas.project.Discovery;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that is particular to one kind of database, for one thread. A position in its log is a number
 * that rises.
 */
public interface SourceDatabase extends AutoCloseable {
  /** The database at one position of its log. */
  interface Snapshot extends AutoCloseable {
    long position();

    /** Returns when it was taken, in microseconds on the database's clock. */
    long time();

    /** Tells whether a transaction in the log was committed before the snapshot. */
    boolean holds(Change.Begin transaction);

    /** Hands over some columns of each row, as the log would spell them. */
    void read(SourceTable table, List<String> columns, Consumer<List<@Nullable String>> rows);

    @Override
    void close();
  }

  /**
   * Returns the tables that the source takes. It changes nothing.
   *
   * @throws ConfigurationException with the statements that mend it, if a right or setting lacks
   */
  List<SourceTable> tables();

  /** Returns the present fields of one of those tables; none if it is gone. */
  List<Discovery.Field> fields(SourceTable table);

  /** Has the log hold the changes of those tables from now on. */
  void capture();

  /** Gives up the log before a position, and tells whether all that follows is still there. */
  boolean resumeAt(long position);

  /** Gives up the log so far, and keeps all that follows the returned snapshot. */
  Snapshot startOver();

  /** Takes a snapshot that lies ahead of what has been read. */
  Snapshot snapshot();

  /** Starts to read the log from where it was resumed or started over. */
  Engine follow();

  long position(Change.Commit commit);

  /**
   * Commits a {@link Change.Mark}, and returns a position that its commit is the first to reach.
   */
  long mark();

  /** Returns how much of its log the database keeps for Sluice. */
  long retainedBytes();

  /** Removes all that Sluice has made in the database, and names it. */
  List<String> disconnect();

  @Override
  void close();
}
