package dev.sluice.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** The least that any load can cost: a new table from the file, and then its key. */
record CopyFloor(Database database) implements Contender {
  @Override
  public Map<Step, Duration> run(int round, Workload workload) throws Exception {
    Map<Step, Duration> times = new EnumMap<>(Step.class);
    for (Load load : workload.loads()) {
      database.execute("CREATE TABLE copied (" + Row.columnDefinitions() + ")");
      database.settle();
      times.put(load.step(), Stopwatch.time(() -> load(load)));
      database.check("copied", load.current());
      database.execute("DROP TABLE copied");
    }
    return times;
  }

  void load(Load load) throws SQLException, IOException {
    database.execute("BEGIN");
    database.copy(load.file(), "copied");
    database.execute("ALTER TABLE copied ADD PRIMARY KEY (id); COMMIT");
  }
}
