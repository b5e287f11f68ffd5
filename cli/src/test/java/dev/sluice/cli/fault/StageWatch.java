package dev.sluice.cli.fault;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Epoch.Topic;
import dev.sluice.catalog.kafka.Epochs;
import dev.sluice.catalog.kafka.Topics;
import dev.sluice.cli.TestProject;
import dev.sluice.cli.wiring.Stack;
import java.util.EnumMap;
import java.util.Map;

/** Tells the furthest stage at which something has moved since the watch began. */
final class StageWatch implements AutoCloseable {
  private static final Map<Topic, Stage> TOPICS =
      Map.of(
          Topic.BATCHES,
          Stage.SENDING,
          Topic.MUTATIONS,
          Stage.SEQUENCING,
          Topic.CHANGES,
          Stage.APPLYING);

  private final Session session;
  private final Cluster kafka;
  private final Epoch epoch;
  private final Map<Stage, Long> atStart;
  private Stage furthest = Stage.STARTING;

  StageWatch(TestProject project) {
    try (Stack stack = new Stack(project.project())) {
      session = stack.database().connect();
      kafka = stack.runningCluster().orElseThrow();
    }
    epoch = Epochs.current(session).orElseThrow();
    atStart = readings();
  }

  Stage stage() {
    readings()
        .forEach(
            (stage, reading) -> {
              if (stage.compareTo(furthest) > 0 && reading > atStart.get(stage)) {
                furthest = stage;
              }
            });
    return furthest;
  }

  @Override
  public void close() {
    kafka.close();
    session.close();
  }

  private Map<Stage, Long> readings() {
    Map<Stage, Long> readings = new EnumMap<>(Stage.class);
    TOPICS.forEach(
        (topic, stage) -> readings.put(stage, new Topics(kafka).waiting(epoch, topic, Map.of())));
    readings.put(
        Stage.WRITING,
        session.count(
            "SELECT count(*) FROM pg_locks l JOIN pg_class c ON c.oid = l.relation WHERE l.mode = 'RowExclusiveLock' AND c.relnamespace = current_schema()::regnamespace"));
    readings.put(
        Stage.COMMITTED,
        session.count("SELECT sum(last_batch) FROM " + session.names().meta("datasets")));
    return readings;
  }
}
