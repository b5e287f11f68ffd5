package dev.sluice.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** History as one would keep it in SQL: stage the file, close what differs, open what is new. */
record HandWrittenHistory(Database database) implements Contender {
  @Override
  public Map<Step, Duration> run(int round, Workload workload) throws Exception {
    database.execute(
        """
        CREATE TABLE versions (%s, _valid_from timestamptz NOT NULL, _valid_to timestamptz);
        CREATE UNIQUE INDEX ON versions (id) WHERE _valid_to IS NULL"""
            .formatted(Row.columnDefinitions()));
    Map<Step, Duration> times = new EnumMap<>(Step.class);
    for (Load load : workload.loads()) {
      database.settle();
      times.put(load.step(), Stopwatch.time(() -> load(load)));
      database.checkHistory("versions", load.current(), load.closed());
    }
    database.execute("DROP TABLE versions");
    return times;
  }

  private void load(Load load) throws SQLException, IOException {
    database.execute(
        "BEGIN; CREATE TEMP TABLE staged (%s) ON COMMIT DROP".formatted(Row.columnDefinitions()));
    database.copy(load.file(), "staged");
    database.execute(
        """
        ANALYZE staged;
        UPDATE versions v SET _valid_to = '%1$s'
        WHERE _valid_to IS NULL AND NOT EXISTS (
          SELECT FROM staged s WHERE s.id = v.id AND (%2$s) IS NOT DISTINCT FROM (%3$s));
        INSERT INTO versions SELECT s.*, '%1$s' FROM staged s
        WHERE NOT EXISTS (SELECT FROM versions v WHERE v.id = s.id AND v._valid_to IS NULL)
        ORDER BY id;
        COMMIT"""
            .formatted(
                load.period(),
                Row.eachColumn(column -> "s." + column.name()),
                Row.eachColumn(column -> "v." + column.name())));
  }
}
