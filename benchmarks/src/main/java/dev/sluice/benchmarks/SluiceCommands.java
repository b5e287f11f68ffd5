package dev.sluice.benchmarks;

import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** Sluice as a user runs it: each time is that of a whole command, beside a running server. */
record SluiceCommands(Database database, SluiceProject project) implements Contender {
  @Override
  public Map<Step, Duration> run(int round, Workload workload) throws Exception {
    String dataset = SluiceProject.dataset(round);
    Load first = workload.first();
    Map<Step, Duration> times = new EnumMap<>(Step.class);
    for (Load load : workload.loads()) {
      times.put(
          load.step(),
          time("deliver", dataset, load.file().toString(), "--period", load.period().toString()));
      check(dataset, load.current(), load.closed());
    }

    times.put(Step.UNDO_SECOND, time("undo", dataset, workload.second().period().toString()));
    check(dataset, first.current(), Digest.EMPTY);

    times.put(Step.RECOVER, time("recover", dataset));
    check(dataset, first.current(), Digest.EMPTY);

    // This works from the recovered state, so it checks the recovery too.
    times.put(Step.UNDO_FIRST, time("undo", dataset, first.period().toString()));
    check(dataset, Digest.EMPTY, Digest.EMPTY);
    return times;
  }

  private Duration time(String command, String... arguments) throws Exception {
    database.settle();
    return Stopwatch.time(() -> project.run(command, arguments));
  }

  private void check(String dataset, Digest current, Digest closed) throws SQLException {
    String table = SluiceProject.SCHEMA + "." + dataset;
    database.check(table, current);
    database.checkHistory(table + "_history", current, closed);
  }
}
