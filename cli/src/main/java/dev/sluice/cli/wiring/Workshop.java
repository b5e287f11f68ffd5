package dev.sluice.cli.wiring;

import static java.util.Objects.requireNonNull;

import dev.sluice.builder.MartBuilder;
import dev.sluice.builder.Seat;
import dev.sluice.builder.mart.Marts;
import dev.sluice.builder.mart.ReadyMarts;
import dev.sluice.builder.period.Upkeep;
import dev.sluice.builder.table.Tables;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Locks;
import dev.sluice.catalog.Pulse;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epochs;
import dev.sluice.catalog.ledger.Discoveries;
import dev.sluice.catalog.ledger.LedgerSchema;
import dev.sluice.cli.output.ProgressDisplay;
import dev.sluice.cli.output.Summary;
import dev.sluice.cli.output.Terminal;
import dev.sluice.ingest.cdc.topics.DebeziumTopics;
import dev.sluice.ingest.delivery.Corrections;
import dev.sluice.ingest.delivery.Loader;
import dev.sluice.ingest.delivery.ReadingProgress;
import dev.sluice.ingest.delivery.Watcher;
import dev.sluice.ingest.event.Events;
import dev.sluice.ingest.event.TopicReader;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.singer.source.TapFeed;
import dev.sluice.ingest.source.Declarer;
import dev.sluice.ingest.stream.Feed;
import dev.sluice.ingest.stream.Feeds;
import dev.sluice.ingest.upload.UploadFeed;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ProjectFolder;
import dev.sluice.web.Backend;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that a command needs to change data. Parts start when they are first asked for. */
public final class Workshop implements AutoCloseable {
  private final Project project;
  private final Terminal terminal;
  private final MeterRegistry registry;
  private final Stack stack;
  private final Deque<Runnable> closers = new ArrayDeque<>();
  private @Nullable Database database;
  private @Nullable Session session;
  private @Nullable Cluster cluster;
  private @Nullable MartBuilder builder;
  private @Nullable Courier courier;

  public Workshop(Project project, Terminal terminal, MeterRegistry registry) {
    this.project = project;
    this.terminal = terminal;
    this.registry = registry;
    stack = new Stack(project);
    closers.push(stack::close);
    stack.startKafka();
  }

  /** Returns the command's connection, to a database whose ledger is up to date. */
  public Session session() {
    if (session == null) {
      database = stack.database();
      session = database.connect();
      closers.push(session::close);
      closers.push(new Pulse(database, Pulse.PATIENCE)::close);
      LedgerSchema.migrate(database, session);
    }
    return session;
  }

  /** Brings tables, topics and marts in line with the project. */
  public void declare() {
    Locks.holding(
        session(),
        Locks.Purpose.SETUP,
        () -> {
          Project whole = project();
          new Tables(session()).declare(whole).forEach(terminal::note);
          new Upkeep(session(), whole).declare().forEach(terminal::note);
          ReadyMarts.declare(session(), whole).forEach(terminal::note);
        });
    reconcile();
  }

  /** Returns the project with the datasets that its sources have discovered so far. */
  public Project project() {
    return new Discoveries(session()).addTo(project);
  }

  /** Returns what makes the tables that sources discover. */
  public Declarer declarer() {
    session();
    return new SourceTables(project, requireNonNull(database), terminal::note);
  }

  /** Fails on a mart that still lacks a table or column, now that the sources have been read. */
  public void requireMarts() {
    project.sources().unusedSettings(project().datasets()).forEach(terminal::note);
    Locks.holding(
        session(),
        Locks.Purpose.SETUP,
        () -> new Marts(session()).declare(project()).forEach(terminal::note));
  }

  /**
   * The same for a DiDo project, whose schema may hold other projects, and which adds its views.
   */
  public void declareDido(Project translated, Runnable views) {
    Locks.holding(
        session(),
        Locks.Purpose.SETUP,
        () -> {
          new Tables(session()).declareDido(translated).forEach(terminal::note);
          views.run();
          if (!translated.marts().isEmpty()) {
            new Marts(session()).declare(translated).forEach(terminal::note);
          }
        });
    reconcile();
  }

  /** Makes sure that Kafka's topics agree with Postgres. */
  public void reconcile() {
    Epochs epochs = new Epochs(session(), cluster());
    Locks.holding(
        session(),
        Locks.Purpose.SETUP,
        () -> epochs.reconcile(project.kafka().partitions()).ifPresent(terminal::note));
  }

  /** Gives up all that Kafka holds, in favour of new topics. */
  public void startEpoch() {
    Epochs epochs = new Epochs(session(), cluster());
    Locks.holding(session(), Locks.Purpose.SETUP, () -> epochs.start(project.kafka().partitions()));
  }

  /** Starts the mart builder, which stands by while another process runs one. */
  public MartBuilder builder() {
    return builder(Seat.alone(stack.streamsDirectory()));
  }

  /**
   * Starts the mart builder as one of several that share the work. Comes before any other use of
   * it.
   */
  public MartBuilder sharedBuilder() {
    return builder(Seat.shared(stack.streamsDirectory(), project.kafka().builder()));
  }

  private MartBuilder builder(Seat seat) {
    if (builder == null) {
      session();
      builder =
          new MartBuilder(
              new MartBuilder.Setup(
                  requireNonNull(database), cluster(), seat, MartBuilder.SILENCE, registry));
      closers.push(builder::close);
    }
    return builder;
  }

  /** Returns a courier whose batches this process carries out itself, unless another does. */
  public Courier courier() {
    return courier(builder()::checkHealth);
  }

  /** Returns a courier, given what to check while it waits. */
  public Courier courier(Runnable whileWaiting) {
    if (courier == null) {
      Session connected = session();
      courier =
          new Courier(requireNonNull(database), connected, cluster(), terminal::note, whileWaiting);
      closers.push(courier::close);
    }
    return courier;
  }

  /** Returns the project's event topics and sources, given what to check while they wait. */
  public Feeds feeds(Runnable whileWaiting) {
    List<Feed> all = new ArrayList<>(topicReaders());
    all.add(new UploadFeed(project, this::reread, cluster()));
    all.addAll(SourceDatabases.feeds(project, declarer(), terminal::note));
    all.addAll(TapFeed.of(project, declarer(), terminal::note));
    Database place = requireNonNull(database);
    Cluster kafka = cluster();
    Feeds feeds =
        new Feeds(place, own -> new Courier(place, own, kafka, terminal::note, whileWaiting), all);
    closers.push(feeds::close);
    return feeds;
  }

  /** Returns what the API and the console work with. */
  Backend backend() {
    session();
    Backend backend = new Backend(project, requireNonNull(database), cluster());
    closers.push(backend::close);
    return backend;
  }

  public List<TopicReader> topicReaders() {
    List<TopicReader> events = Events.readers(project, this::reread, session(), cluster());
    return Stream.concat(
            events.stream(), DebeziumTopics.readers(project, declarer(), cluster()).stream())
        .toList();
  }

  public Loader loader(Courier through) {
    return new Loader(project, session(), through, new ProgressDisplay(terminal));
  }

  /** Loads what is pending, and goes on loading what arrives until the workshop is closed. */
  public CompletableFuture<Boolean> watch(Runnable whileWaiting, ReadingProgress progress) {
    session();
    Database connected = requireNonNull(database);
    Cluster kafka = cluster();
    Watcher watcher =
        new Watcher(
            project,
            connected,
            own -> new Courier(connected, own, kafka, terminal::note, whileWaiting),
            progress,
            (own, outcomes) -> {
              Summary summary = new Summary(terminal, own, "loaded");
              outcomes.forEach(summary::add);
              Monitoring.count(outcomes, registry);
              summary.print();
              terminal.out().flush();
            });
    closers.push(watcher::close);
    return watcher.start();
  }

  /** Keeps the registry supplied with the metrics of the project and of this process. */
  Monitoring monitor() {
    Monitoring monitoring = new Monitoring(registry);
    closers.push(monitoring::close);
    monitoring.start(project(), requireNonNull(database), cluster());
    return monitoring;
  }

  public Corrections corrections() {
    return new Corrections(project, session(), courier());
  }

  public Summary summary(String doneWord) {
    return new Summary(terminal, session(), doneWord);
  }

  @Override
  public void close() {
    terminal.out().flush();
    if (!closers.isEmpty()) {
      try {
        closers.pop().run();
      } finally {
        close();
      }
    }
  }

  public Cluster cluster() {
    if (cluster == null) {
      cluster = stack.cluster();
      closers.push(cluster::close);
    }
    return cluster;
  }

  private Project reread() {
    return ProjectFolder.read(project.directory(), System.getenv());
  }
}
