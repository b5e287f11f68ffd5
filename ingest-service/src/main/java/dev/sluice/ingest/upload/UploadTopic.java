package dev.sluice.ingest.upload;

import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.InputTopics;
import dev.sluice.catalog.kafka.Topics;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * The topic that holds the chunks of uploads, each under its upload's id. It belongs to no epoch,
 * since Postgres cannot rebuild it.
 */
record UploadTopic(Cluster cluster, String project) {
  TopicPartition partition() {
    return new TopicPartition(project + ".uploads", 0);
  }

  /** Returns the offset of the next record, and makes the topic if it is missing. */
  long end() {
    InputTopics topics = new InputTopics(cluster);
    topics.create(List.of(partition().topic()));
    return topics.survey(partition().topic()::equals).ends().getOrDefault(partition(), 0L);
  }

  /** Deletes the chunks that no upload needs any more. */
  void purge(Uploads uploads) {
    uploads.prune();
    // The end is read first: an upload that the ledger does not show yet lies behind it.
    new Topics(cluster).purge(Map.of(partition(), uploads.firstNeeded(end())));
  }
}
