package dev.sluice.catalog.kafka;

import dev.sluice.catalog.Locks;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Positions;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Keeps a project on an epoch whose topics agree with Postgres. */
public final class Epochs {
  private static final int TRACKS = 4;

  private final Session session;
  private final Cluster cluster;
  private final Topics topics;

  public Epochs(Session session, Cluster cluster) {
    this.session = session;
    this.cluster = cluster;
    this.topics = new Topics(cluster);
  }

  public static Optional<Epoch> current(Session session) {
    return session.first(
        "SELECT epoch FROM " + session.names().meta("epoch"),
        row -> Json.read(row.getString(1), Epoch.class));
  }

  /**
   * Starts a new epoch unless the current one is sound. The caller holds the setup lock.
   *
   * @return a sentence on why an epoch had to be given up
   */
  public Optional<String> reconcile(int keyPartitions) {
    Optional<Epoch> current = current(session);
    Optional<String> cause = current.flatMap(epoch -> disagreement(epoch, keyPartitions));
    if (current.isEmpty() || cause.isPresent()) {
      start(keyPartitions);
    }
    return cause.map(why -> "Starting new topics, since " + why);
  }

  /**
   * Starts a new epoch, in which every dataset has to be restored. The caller holds the setup lock.
   */
  public void start(int keyPartitions) {
    Optional<Epoch> former = current(session);
    String project = session.names().project();
    String id = UUID.randomUUID().toString().substring(0, 8);
    String clusterId = clusterId();
    Epoch epoch = topics.obtain(new Epoch(project, id, clusterId, TRACKS, keyPartitions, Map.of()));
    session.atomically(
        () -> {
          Datasets datasets = new Datasets(session);
          datasets.all().forEach(dataset -> datasets.startGeneration(dataset.name()));
          session.update("DELETE FROM " + session.names().meta("positions"));
          session.update("DELETE FROM " + session.names().meta("epoch"));
          session.update(
              "INSERT INTO " + session.names().meta("epoch") + " (epoch) VALUES (?::jsonb)",
              Json.write(epoch));
        });
    former
        .filter(old -> old.cluster().equals(clusterId) && !old.id().equals(epoch.id()))
        .ifPresent(topics::delete);
  }

  /** Reconciles under the setup lock, for those who do not know the project's settings. */
  public void repair(Consumer<String> notes) {
    Locks.holding(
        session,
        Locks.Purpose.SETUP,
        () -> current(session).flatMap(epoch -> reconcile(epoch.keyPartitions())).ifPresent(notes));
  }

  private Optional<String> disagreement(Epoch epoch, int keyPartitions) {
    if (!epoch.cluster().equals(clusterId())) {
      if (!Locks.tryTake(session, Locks.Purpose.BUILDER)) {
        throw new ConfigurationException(
            "Cannot use the schema %s: another Sluice is writing to it through another Kafka. Stop that one, give both the same `kafka`, or give this project another `name`"
                .formatted(epoch.project()));
      }
      Locks.release(session, Locks.Purpose.BUILDER);
      return Optional.of("Kafka is another cluster than before, or its data was deleted");
    }
    if (epoch.keyPartitions() != keyPartitions) {
      return Optional.of(
          "kafka.partitions changed from " + epoch.keyPartitions() + " to " + keyPartitions);
    }
    return topics.disagreement(epoch, new Positions(session, epoch));
  }

  private String clusterId() {
    return cluster.await(cluster.admin().describeCluster().clusterId());
  }
}
