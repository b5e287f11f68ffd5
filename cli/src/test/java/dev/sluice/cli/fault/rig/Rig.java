package dev.sluice.cli.fault.rig;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.cli.TestProject;
import dev.sluice.schemas.error.UnreachableException;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A project with its services as processes, and the ways in which clients reach them. */
final class Rig implements AutoCloseable {
  static final List<String> JVM = List.of("-Xmx512m", "-cp", System.getProperty("java.class.path"));

  final TestProject project;
  final Wire wire;
  final Cluster kafka;
  final List<Node> ingests = new CopyOnWriteArrayList<>();
  final List<Node> builders = new CopyOnWriteArrayList<>();

  /** What went wrong. Any entry fails the run. */
  final Set<String> violations = ConcurrentHashMap.newKeySet();

  private final Path directory;
  private final List<Child> children = new CopyOnWriteArrayList<>();
  private final AtomicInteger turn = new AtomicInteger();
  private final AtomicInteger addedColumns = new AtomicInteger();
  private final ReadWriteLock commands = new ReentrantReadWriteLock(true);
  private volatile boolean closed;

  Rig(Path directory, Supplier<String> postgres, String brokers) throws IOException {
    this.directory = directory;
    wire = new Wire(postgres);
    kafka = new Cluster(brokers, Map.of());
    project = new TestProject(directory.resolve("project"), "", wire.url("postgres"), brokers);
    Background.detach("supervisor", this::supervise);
  }

  /** Writes the project for some flows. */
  void define(List<Flow> flows) {
    project.define(
        "kafka: {partitions: 2}\ndatasets:\n" + flows.stream().map(Flow::yaml).collect(joining()));
  }

  /**
   * Adds a column to {@code prices} in the project's file, and returns its name. It waits for those
   * that have read the old file and not declared it yet, which would take the column back.
   */
  String addColumn() throws IOException {
    String column = "extra" + addedColumns.incrementAndGet();
    Path yaml = project.directory.resolve("sluice.yaml");
    Path draft =
        project.write(
            "draft",
            Files.readString(yaml)
                .replace(
                    "price: integer",
                    "price: integer, " + column + ": {type: text, optional: true}"));
    // A service that is starting may be waiting for another fault to end, and that for a command.
    Background.until("the services to start", () -> replaceUnlessStarting(yaml, draft));
    return column;
  }

  private boolean replaceUnlessStarting(Path yaml, Path draft) throws IOException {
    commands.writeLock().lock();
    try {
      boolean started = services().allMatch(child -> child.isDownOrHasPrinted("Serving on"));
      if (started) {
        Files.move(draft, yaml, StandardCopyOption.ATOMIC_MOVE);
      }
      return started;
    } finally {
      commands.writeLock().unlock();
    }
  }

  void addIngest(List<String> jvm) throws IOException {
    ingests.add(start("ingest" + ingests.size(), directory.resolve("unused"), jvm, "ingest"));
  }

  Node addBuilder(Path disk, List<String> jvm) throws IOException {
    String name = "builder" + builders.size();
    Node builder = start(name, disk.resolve(name + "-state"), jvm, "marts");
    builders.add(builder);
    return builder;
  }

  void watch(List<Child> others) {
    children.addAll(others);
  }

  /**
   * Posts as a client behind a load balancer does, and tells whether the answer is the hoped one.
   */
  boolean post(String path, String key, String body, int hoped) {
    int current = turn.get();
    try {
      HttpResponse<String> answer =
          ingests.get(current % ingests.size()).post("/v1/datasets/" + path, key, body);
      if (answer.statusCode() / 100 == 4) {
        violations.add("refused: " + path + " " + answer.body());
      } else if (answer.statusCode() != hoped) {
        System.out.println(answer.statusCode() + " for " + path + ": " + answer.body().strip());
      }
      if (answer.statusCode() == hoped) {
        return true;
      }
    } catch (IOException unknownOutcome) {
      // It is sent again.
    }
    turn.compareAndSet(current, current + 1);
    return false;
  }

  /** Runs a command beside the services, and tells whether it succeeded. */
  boolean command(String... arguments) {
    TestProject.Result result;
    commands.readLock().lock();
    try {
      result = project.sluice(arguments);
    } finally {
      commands.readLock().unlock();
    }
    if (result.exitCode() != 0) {
      System.out.println(
          List.of(arguments) + " ended with " + result.exitCode() + ": " + result.err());
    }
    return result.exitCode() == 0;
  }

  Session connect() {
    return new Database(wire.url("postgres"), project.name, ZoneOffset.UTC).connect();
  }

  /**
   * Runs a query that yields a boolean. While Postgres is away, or a table missing, that is false.
   */
  boolean holds(String query) {
    try (Session session = connect()) {
      return session.holds(query);
    } catch (UnreachableException | PostgresException away) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    closed = true;
    try (wire;
        kafka) {
      services().forEach(Child::close);
    }
  }

  private Node start(String name, Path state, List<String> jvm, String role) throws IOException {
    Node node = Node.of(directory.resolve(name), state, project, jvm, List.of("--role", role));
    node.process().start();
    children.add(node.process());
    return node;
  }

  private void supervise() throws IOException {
    while (!closed) {
      for (Child child : children) {
        if (child.revive()) {
          System.out.println(child.name + " ended by itself, and is started again");
        }
      }
      Background.sleep(1000);
    }
  }

  Stream<Child> services() {
    return Stream.concat(ingests.stream(), builders.stream()).map(Node::process);
  }
}
