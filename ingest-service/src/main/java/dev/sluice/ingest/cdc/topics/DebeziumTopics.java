package dev.sluice.ingest.cdc.topics;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.InputTopics;
import dev.sluice.catalog.ledger.Discoveries;
import dev.sluice.ingest.cdc.DatasetWriter.Occasion;
import dev.sluice.ingest.cdc.PriorValues;
import dev.sluice.ingest.event.Subscription;
import dev.sluice.ingest.event.TopicReader;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.ingest.publish.SpanLostException;
import dev.sluice.ingest.source.Declarer;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Discovery;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.SourceSettings;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A {@code debezium_topics} source as one stream. */
public final class DebeziumTopics implements Subscription {
  private final Project project;
  private final SourceSettings.DebeziumTopics settings;
  private final Declarer declarer;
  private final Cluster cluster;
  private final Pattern topics;
  private final Pattern own;

  /** The tables whose events have turned out to leave out values. */
  private final Set<String> lacking = new HashSet<>();

  private DebeziumTopics(
      Project project, SourceSettings.DebeziumTopics settings, Declarer declarer, Cluster cluster) {
    this.project = project;
    this.settings = settings;
    this.declarer = declarer;
    this.cluster = cluster;
    topics = Pattern.compile(settings.topics());
    own = Pattern.compile("__.*|" + project.name() + "\\.(sluice|events|inbox)\\..*");
  }

  public static List<TopicReader> readers(Project project, Declarer declarer, Cluster cluster) {
    return project.sources().all().stream()
        .filter(SourceSettings.DebeziumTopics.class::isInstance)
        .map(
            source ->
                new DebeziumTopics(
                    project, (SourceSettings.DebeziumTopics) source, declarer, cluster))
        .map(source -> new TopicReader("topics of " + source.stream(), cluster, List.of(source)))
        .toList();
  }

  @Override
  public String stream() {
    return settings.name();
  }

  @Override
  public boolean takes(String topic) {
    return topics.matcher(topic).matches() && !own.matcher(topic).matches();
  }

  @Override
  public boolean passesOver(Session session, List<ConsumerRecord<byte[], byte[]>> records) {
    try {
      return records.stream()
              .flatMap(record -> ChangeEvent.read(record).stream())
              .allMatch(event -> event.operation().equals("t"))
          && catalog(session).tables().isEmpty();
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  @Override
  public Transcript open(Courier courier, List<ConsumerRecord<byte[], byte[]>> first) {
    TopicCatalog catalog = catalog(courier.session());
    learn(catalog, first.stream().map(Parsed::of).toList());
    if (catalog.tables().isEmpty()) {
      throw new RefusedException(
          "Cannot find a change event of Debezium's in JSON in the topics %s. Have them written with the JsonConverter and their envelopes, or mend 'debezium_topics'"
              .formatted(first.stream().map(ConsumerRecord::topic).distinct().toList()));
    }
    return new Writing(courier, catalog);
  }

  private TopicCatalog catalog(Session session) {
    return new TopicCatalog(settings.name(), new Discoveries(session).of(project));
  }

  /** Tells whether the records need other datasets or writers than those before them. */
  private boolean learn(TopicCatalog catalog, List<Parsed> records) {
    boolean news = false;
    for (Parsed parsed : records) {
      if (parsed.event.isPresent()) {
        news |= catalog.learn(parsed.origin(), parsed.event.get(), parsed.types);
        news |= TopicTable.lacksValues(parsed.event.get()) && lacking.add(parsed.origin());
      }
    }
    return news;
  }

  /**
   * A record with its event, or why it cannot be read, or neither if it says nothing about rows.
   */
  private record Parsed(
      ConsumerRecord<byte[], byte[]> record,
      Optional<ChangeEvent> event,
      Map<String, FieldType> types,
      Optional<String> fault) {
    static Parsed of(ConsumerRecord<byte[], byte[]> record) {
      try {
        Optional<ChangeEvent> event = ChangeEvent.read(record);
        return new Parsed(
            record, event, event.map(ChangeEvent::types).orElse(Map.of()), Optional.empty());
      } catch (IllegalArgumentException e) {
        return new Parsed(record, Optional.empty(), Map.of(), Optional.ofNullable(e.getMessage()));
      }
    }

    String origin() {
      return event.map(known -> TopicCatalog.origin(record.topic(), known)).orElse(record.topic());
    }

    Occasion occasion() {
      return new Occasion(
          event.map(ChangeEvent::time).orElseGet(() -> Micros.of(Instant.now())),
          "topic " + record.topic() + ", partition " + record.partition() + ", offset",
          record.offset());
    }
  }

  /** Writes for as long as the tables stay as they are. */
  private final class Writing implements Transcript {
    private final TopicCatalog catalog;
    private final Outlet outlet;
    private final Map<String, TopicTable> tables = new LinkedHashMap<>();

    Writing(Courier courier, TopicCatalog catalog) {
      this.catalog = catalog;
      List<Discovery> known = catalog.tables();
      List<Dataset> datasets = declarer.declare(known);
      outlet = Outlet.open(courier, stream(), datasets, project.timeZone());
      for (int i = 0; i < known.size(); i++) {
        Dataset dataset = datasets.get(i);
        String origin = known.get(i).origin();
        tables.put(
            origin,
            new TopicTable(
                dataset,
                outlet,
                Optional.of(origin)
                    .filter(lacking::contains)
                    .map(each -> new PriorValues(courier.session(), dataset))));
      }
    }

    @Override
    public Outlet outlet() {
      return outlet;
    }

    @Override
    public long write(List<ConsumerRecord<byte[], byte[]>> records) {
      List<Parsed> parsed = records.stream().map(Parsed::of).toList();
      if (learn(catalog, parsed)) {
        declarer.declare(catalog.tables());
        throw new SpanLostException("its tables have changed");
      }
      List<PriorValues> prior =
          tables.values().stream().flatMap(table -> table.priorValues.stream()).toList();
      if (outlet.openBytes() == 0 && prior.stream().anyMatch(PriorValues::isCrowded)) {
        outlet.settle();
        prior.forEach(PriorValues::forget);
      }
      parsed.forEach(this::write);
      return records.size();
    }

    private void write(Parsed parsed) {
      parsed.fault.ifPresent(fault -> reject(parsed, fault));
      if (parsed.event.isEmpty()) {
        return;
      }
      TopicTable table = tables.get(parsed.origin());
      boolean truncates = parsed.event.get().operation().equals("t");
      if (table == null) {
        if (!truncates) {
          reject(parsed, "The record has no fields, or its key has no value");
        }
      } else if (truncates
          && new InputTopics(cluster).survey(parsed.record.topic()::equals).ends().size() > 1) {
        reject(
            parsed,
            "A TRUNCATE has no place in the order of a topic with several partitions. Give the topic one partition");
      } else {
        try {
          table.write(parsed.event.get(), parsed.types, parsed.occasion());
        } catch (IllegalArgumentException e) {
          reject(parsed, String.valueOf(e.getMessage()));
        }
      }
    }

    /** The reject of a topic that has no dataset goes to the source's first, without its record. */
    private void reject(Parsed parsed, String reason) {
      String topic = parsed.record.topic();
      Optional<TopicTable> own =
          Optional.ofNullable(tables.get(parsed.origin()))
              .or(
                  () ->
                      tables.entrySet().stream()
                          .filter(table -> table.getKey().startsWith(topic + " "))
                          .map(Map.Entry::getValue)
                          .findFirst());
      own.orElseGet(() -> tables.values().iterator().next())
          .reject(reason, own.isPresent() ? parsed.record.value() : null, parsed.occasion());
    }
  }
}
