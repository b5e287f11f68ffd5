package dev.sluice.benchmarks;

import java.io.IOException;
import java.sql.SQLException;

/** A {@code cdc} source under {@code sluice serve}. */
record SluiceFollower(CdcSource source, String table, Database target, SluiceProject project)
    implements Follower {
  @Override
  public void start() throws IOException, InterruptedException, SQLException {
    target.dropProject();
    project.defineSource(table, "cdc: '%s', tables: [public.%s]".formatted(source.url, table));
    project.serve();
  }

  @Override
  public boolean hasReached(CdcSource.Goal goal) throws SQLException, IOException {
    project.checkAlive();
    return target.count(mirror(), goal.last()) == goal.lastRows();
  }

  @Override
  public void check(CdcSource.Goal goal) throws SQLException {
    target.check(mirror(), goal.current());
    target.checkHistory(mirror() + "_history", goal.current(), goal.closed());
  }

  @Override
  public void close() {
    project.close();
  }

  private String mirror() {
    return SluiceProject.SCHEMA + "." + table;
  }
}
