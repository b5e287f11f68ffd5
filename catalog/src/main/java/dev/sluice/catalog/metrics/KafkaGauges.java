package dev.sluice.catalog.metrics;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Epochs;
import dev.sluice.catalog.kafka.InputTopics;
import dev.sluice.catalog.kafka.TopicCheck;
import dev.sluice.catalog.kafka.Topics;
import dev.sluice.catalog.ledger.Positions;
import dev.sluice.schemas.project.Project;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What waits in a project's topics, and whether their settings keep it safe. */
public final class KafkaGauges implements Consumer<Gauges> {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaGauges.class);

  private final Database database;
  private final Cluster cluster;
  private final Project project;
  private List<String> reported = List.of();

  public KafkaGauges(Database database, Cluster cluster, Project project) {
    this.database = database;
    this.cluster = cluster;
    this.project = project;
  }

  @Override
  public void accept(Gauges gauges) {
    try (Session session = database.connect()) {
      Map<String, Long> streams = new InputTopics(cluster).lags(project, session);
      streams.forEach(
          (stream, lag) -> gauges.add("stream_lag_records", lag.doubleValue(), "stream", stream));
      gauges.add(
          "lag_records",
          streams.values().stream().mapToDouble(Long::doubleValue).sum(),
          "stage",
          "events");

      Epoch epoch = Epochs.current(session).orElseThrow();
      Topics topics = new Topics(cluster);
      Map<TopicPartition, Long> consumed = topics.consumed(epoch, new Positions(session, epoch));
      for (Epoch.Topic stage :
          List.of(Epoch.Topic.BATCHES, Epoch.Topic.MUTATIONS, Epoch.Topic.CHANGES)) {
        gauges.add(
            "lag_records", (double) topics.waiting(epoch, stage, consumed), "stage", stage.label());
      }

      List<String> faults = new TopicCheck(cluster).faults(epoch);
      faults.stream().filter(fault -> !reported.contains(fault)).forEach(LOG::warn);
      reported = faults;
      gauges.add("topic_faults", faults.size());
    }
  }
}
