package dev.sluice.benchmarks;

import java.io.IOException;
import java.sql.SQLException;

/** Follows one table of a {@link CdcSource}. */
interface Follower extends AutoCloseable {
  /** Returns once it is ready for rows. */
  void start() throws Exception;

  /** Tells, at little cost, whether the last rows of a phase have arrived. */
  boolean hasReached(CdcSource.Goal goal) throws Exception;

  /** Fails unless all rows have. */
  void check(CdcSource.Goal goal) throws SQLException, IOException;

  @Override
  void close();
}
