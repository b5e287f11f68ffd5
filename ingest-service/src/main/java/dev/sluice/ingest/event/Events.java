package dev.sluice.ingest.event;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Epochs;
import dev.sluice.catalog.kafka.InputTopics;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.ingest.format.EventSplitter;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.row.Reject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The stream of one dataset's events: its public topic, and its inbox. */
public final class Events implements Subscription {
  private final Project project;
  private final Supplier<Project> reread;
  private Dataset dataset;
  private final String topic;
  private final String inbox;

  private Events(Project project, Dataset dataset, Supplier<Project> reread) {
    this.reread = reread;
    this.project = project;
    this.dataset = dataset;
    topic = InputTopics.events(project.name(), dataset.name());
    inbox = InputTopics.inbox(project.name(), dataset.name());
  }

  /** A table without a key is replaced whole, and a source's follows its source alone. */
  public static boolean areTakenBy(Dataset dataset) {
    return dataset.source().isEmpty()
        && (dataset.mode() != Mode.REPLACE || !dataset.key().isEmpty());
  }

  /**
   * Makes the public topics of a declared project, and returns their readers: one for each track,
   * whose datasets wait for each other anyway.
   *
   * @param reread is asked for the project as it is now when a dataset's columns have changed
   */
  public static List<TopicReader> readers(
      Project project, Supplier<Project> reread, Session session, Cluster cluster) {
    Epoch epoch = Epochs.current(session).orElseThrow();
    Map<String, Integer> tracks =
        new Datasets(session)
            .all().stream().collect(toMap(Datasets.Entry::name, entry -> entry.track(epoch)));
    List<Events> all =
        project.datasets().stream()
            .filter(Events::areTakenBy)
            .map(dataset -> new Events(project, dataset, reread))
            .toList();
    new InputTopics(cluster).create(all.stream().map(events -> events.topic).toList());
    return all.stream()
        .collect(groupingBy(events -> requireNonNull(tracks.get(events.dataset.name()))))
        .entrySet()
        .stream()
        .map(
            track ->
                new TopicReader("events on track " + track.getKey(), cluster, track.getValue()))
        .toList();
  }

  @Override
  public String stream() {
    return Streams.ofEvents(dataset.name());
  }

  @Override
  public boolean takes(String name) {
    return name.equals(topic) || name.equals(inbox);
  }

  @Override
  public Optional<String> obstacle(Session session) {
    return new Datasets(session)
        .find(dataset.name())
        .flatMap(Datasets.Entry::parked)
        .map(parked -> parked.describe(dataset.name()));
  }

  @Override
  public Transcript open(Courier courier, List<ConsumerRecord<byte[], byte[]>> first) {
    if (new Datasets(courier.session())
        .find(dataset.name())
        .filter(entry -> !entry.definition().lists(dataset.columns()))
        .isPresent()) {
      dataset = reread.get().dataset(dataset.name());
    }
    Outlet outlet = Outlet.open(courier, stream(), List.of(dataset), project.timeZone());
    EventWriter writer = new EventWriter(dataset, project.timeZone(), outlet, courier.session());
    return new Transcript() {
      @Override
      public Outlet outlet() {
        return outlet;
      }

      @Override
      public long write(List<ConsumerRecord<byte[], byte[]>> records) {
        long rows = 0;
        for (ConsumerRecord<byte[], byte[]> record : records) {
          rows +=
              record.topic().equals(inbox)
                  ? writeRequest(record, writer)
                  : writeEvent(record, writer);
        }
        writer.flush();
        return rows;
      }
    };
  }

  private static int writeEvent(ConsumerRecord<byte[], byte[]> record, EventWriter writer) {
    EventSplitter splitter = writer.splitter();
    writer.add(
        record.value() == null
            ? splitter.readTombstone(record.key())
            : splitter.read(record.value()),
        received(
            "topic " + record.topic() + ", partition " + record.partition() + ", offset", record),
        record.offset());
    return 1;
  }

  private static long writeRequest(ConsumerRecord<byte[], byte[]> record, EventWriter writer) {
    Optional<RequestRecord> opened = RequestRecord.open(record.value());
    if (opened.isEmpty()) {
      return writeEvent(record, writer);
    }
    RequestRecord request = opened.get();
    if (request.header().key().filter(key -> !writer.admit(key)).isPresent()) {
      writer.part().repeated(request.header().events());
      return 1;
    }
    Reject.Received received = received(request.header().origin(), record);
    request.forEach((event, line) -> writer.add(writer.splitter().read(event), received, line));
    return request.header().events();
  }

  private static Reject.Received received(String origin, ConsumerRecord<byte[], byte[]> record) {
    long millis = record.timestamp() < 0 ? System.currentTimeMillis() : record.timestamp();
    return new Reject.Received(
        origin, Math.min(TimeUnit.MILLISECONDS.toMicros(millis), Micros.NEVER - 1));
  }
}
