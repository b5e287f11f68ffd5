package dev.sluice.benchmarks;

import java.time.Duration;
import java.util.Map;

/** One way of getting the workload into Postgres. */
interface Contender {
  /** Runs its steps from an empty table, checks the result of each, and returns their times. */
  Map<Step, Duration> run(int round, Workload workload) throws Exception;
}
