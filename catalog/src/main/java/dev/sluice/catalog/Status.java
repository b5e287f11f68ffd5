package dev.sluice.catalog;

import static java.util.stream.Collectors.toSet;

import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Epochs;
import dev.sluice.catalog.kafka.InputTopics;
import dev.sluice.catalog.kafka.Topics;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.ledger.IgnoredFields;
import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.catalog.ledger.Positions;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.MartQuery;
import dev.sluice.schemas.project.Project;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** The state of a project at one moment. As JSON, this is the output of {@code status --json}. */
public record Status(
    String project,
    Optional<String> postgres,
    Optional<String> kafka,
    Optional<Lag> lag,
    List<DatasetStatus> datasets,
    List<StreamStatus> streams,
    List<MartStatus> marts) {

  /** Where the services are, unless they are embedded and not there. Passwords are left out. */
  public record Addresses(Optional<String> postgres, Optional<String> kafka) {}

  /** The records that wait in each internal topic. */
  public record Lag(long batches, long mutations, long changes) {}

  /**
   * One dataset.
   *
   * @param state {@code ok}, {@code parked}, or {@code not made yet}
   */
  public record DatasetStatus(
      String name,
      String mode,
      int revision,
      String state,
      Optional<String> cause,
      List<DeliveryStatus> deliveries,
      List<IgnoredFields.Entry> ignoredFields) {}

  /**
   * One stream of events, or one source.
   *
   * @param lag how many records of its topics Postgres lacks, for a dataset's events
   */
  public record StreamStatus(
      String name, Optional<String> committedAt, Optional<Long> lag, Optional<String> problem) {}

  public record DeliveryStatus(
      long id,
      String delivery,
      String status,
      long rowsRead,
      long inserted,
      long updated,
      long deleted,
      long unchanged,
      long rejected,
      Optional<String> message) {}

  public record MartStatus(
      String name,
      String way,
      boolean stale,
      Optional<String> since,
      long ageSeconds,
      Optional<String> cause) {}

  public static Status beforeFirstRun(Project project, Addresses addresses) {
    return new Status(
        project.name(),
        addresses.postgres,
        addresses.kafka,
        Optional.empty(),
        project.datasets().stream().map(Status::notMade).toList(),
        List.of(),
        List.of());
  }

  public static Status read(
      Project project, Addresses addresses, Session session, Optional<Cluster> cluster) {
    Map<String, DatasetStatus> datasets = new LinkedHashMap<>();
    project.datasets().forEach(dataset -> datasets.put(dataset.name(), notMade(dataset)));
    new Datasets(session)
        .all()
        .forEach(entry -> datasets.put(entry.name(), dataset(entry, session)));
    List<MartStatus> built =
        new MartStates(session)
            .all().stream()
                .map(
                    mart ->
                        new MartStatus(
                            mart.name(),
                            mart.way(),
                            mart.stale(),
                            mart.since().map(Instant::toString),
                            mart.ageSeconds(),
                            mart.cause()))
                .toList();
    Set<String> builtNames = built.stream().map(MartStatus::name).collect(toSet());
    List<MartStatus> marts =
        Stream.concat(
                built.stream(),
                project.marts().stream()
                    .filter(
                        mart -> !project.sources().isEmpty() && !builtNames.contains(mart.name()))
                    .map(Status::waiting))
            .toList();
    return new Status(
        project.name(),
        addresses.postgres,
        addresses.kafka,
        cluster.flatMap(kafka -> lag(session, kafka)),
        List.copyOf(datasets.values()),
        streams(project, session, cluster),
        marts);
  }

  private static List<StreamStatus> streams(
      Project project, Session session, Optional<Cluster> cluster) {
    Map<String, StreamStatus> streams = new TreeMap<>();
    for (Streams.Entry stream : new Streams(session).all()) {
      if (stream.committedAt().isPresent() || stream.problem().isPresent()) {
        streams.put(
            stream.name(),
            new StreamStatus(
                stream.name(),
                stream.committedAt().map(Instant::toString),
                Optional.empty(),
                stream.problem()));
      }
    }
    cluster
        .map(kafka -> new InputTopics(kafka).lags(project, session))
        .orElse(Map.of())
        .forEach(
            (name, lag) -> {
              StreamStatus known = streams.get(name);
              if (known != null || lag > 0) {
                streams.put(
                    name,
                    new StreamStatus(
                        name,
                        known == null ? Optional.empty() : known.committedAt,
                        Optional.of(lag),
                        known == null ? Optional.empty() : known.problem));
              }
            });
    return List.copyOf(streams.values());
  }

  /** Returns nothing while Kafka and Postgres disagree. */
  public static Optional<Lag> lag(Session session, Cluster cluster) {
    return Epochs.current(session)
        .flatMap(epoch -> lag(new Topics(cluster), epoch, new Positions(session, epoch)));
  }

  private static Optional<Lag> lag(Topics topics, Epoch epoch, Positions positions) {
    if (topics.disagreement(epoch, positions).isPresent()) {
      return Optional.empty();
    }
    Map<TopicPartition, Long> consumed = topics.consumed(epoch, positions);
    return Optional.of(
        new Lag(
            topics.waiting(epoch, Epoch.Topic.BATCHES, consumed),
            topics.waiting(epoch, Epoch.Topic.MUTATIONS, consumed),
            topics.waiting(epoch, Epoch.Topic.CHANGES, consumed)));
  }

  private static MartStatus waiting(MartQuery mart) {
    return new MartStatus(
        mart.name(),
        "not built",
        true,
        Optional.empty(),
        0,
        Optional.of("it waits for a source to deliver what it reads; `sluice check` says what"));
  }

  private static DatasetStatus notMade(Dataset dataset) {
    return new DatasetStatus(
        dataset.name(),
        dataset.mode().label(),
        0,
        "not made yet",
        Optional.empty(),
        List.of(),
        List.of());
  }

  private static DatasetStatus dataset(Datasets.Entry entry, Session session) {
    return new DatasetStatus(
        entry.name(),
        entry.definition().mode().label(),
        entry.definition().revision(),
        entry.parked().isPresent() ? "parked" : "ok",
        entry.parked().map(parked -> parked.describe(entry.name())),
        new Deliveries(session).of(entry.name()).stream().map(Status::delivery).toList(),
        new IgnoredFields(session).of(entry.name()));
  }

  private static DeliveryStatus delivery(Deliveries.Entry entry) {
    Delivery delivery = entry.delivery();
    Counts counts = entry.counts();
    return new DeliveryStatus(
        delivery.id(),
        delivery.name(),
        delivery.status().label(),
        counts.read(),
        counts.inserted(),
        counts.updated(),
        counts.deleted(),
        counts.unchanged(),
        counts.rejected(),
        entry.message());
  }
}
