package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.builder.MartBuilder;
import dev.sluice.builder.Seat;
import dev.sluice.catalog.Database;
import dev.sluice.cli.command.Sluice;
import dev.sluice.cli.output.Terminal;
import dev.sluice.cli.wiring.Stack;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.embedded.TestServices;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ProjectFolder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A project folder of its own on the shared broker and Postgres, driven through the command line.
 */
public final class TestProject implements AutoCloseable {
  private static final AtomicInteger NEXT = new AtomicInteger();

  public final Path directory;
  public final String name = "test" + NEXT.incrementAndGet();
  public final Map<String, String> environment = new HashMap<>();
  private final Deque<AutoCloseable> running = new ArrayDeque<>();

  /** What a command printed, and how it ended. */
  public record Result(int exitCode, String out, String err) {
    public Result expect(int expected) {
      assertThat(exitCode)
          .as("exit code of a command that printed%n%s%s", out, err)
          .isEqualTo(expected);
      return this;
    }
  }

  /** Takes {@code sluice.yaml} without its {@code name}. */
  public TestProject(Path directory, String yaml) {
    this(directory, yaml, TestServices.postgresUrl(), TestServices.kafka());
  }

  /** The same on other servers than the shared ones. */
  public TestProject(Path directory, String yaml, String postgres, String kafka) {
    this.directory = directory;
    environment.put("SLUICE_POSTGRES", postgres);
    environment.put("SLUICE_KAFKA", kafka);
    define(yaml);
  }

  public TestProject define(String yaml) {
    write("sluice.yaml", "name: " + name + "\n" + yaml);
    return this;
  }

  public Path write(String file, String content) {
    try {
      Files.createDirectories(directory.resolve(file).getParent());
      return Files.writeString(directory.resolve(file), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command in this process. */
  public Result sluice(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] line =
        Stream.concat(Stream.of(arguments), Stream.of("-p", directory.toString()))
            .toArray(String[]::new);
    int exitCode =
        Sluice.execute(
            new Terminal(new PrintWriter(out), new PrintWriter(err), false), environment, line);
    return new Result(exitCode, out.toString(), err.toString());
  }

  /** Writes a file and delivers it. */
  public Result deliver(String dataset, String file, String content, String... options) {
    return sluice(
        Stream.concat(
                Stream.of("deliver", dataset, write(file, content).toString()), Stream.of(options))
            .toArray(String[]::new));
  }

  /**
   * Starts a command as a process of its own, which appends what it prints to {@code process.log}.
   */
  public Process spawn(String... arguments) {
    List<String> line = new ArrayList<>();
    line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    line.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName()));
    line.addAll(List.of(arguments));
    line.addAll(List.of("-p", directory.toString()));
    ProcessBuilder builder =
        new ProcessBuilder(line)
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(directory.resolve("process.log").toFile()));
    builder.environment().keySet().removeIf(variable -> variable.startsWith("SLUICE_"));
    builder.environment().putAll(environment);
    try {
      Process process = builder.start();
      running.push(() -> process.destroyForcibly().waitFor());
      return process;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a query's rows as CSV lines, without the header. */
  public List<String> rows(String query) {
    return sluice("sql", query, "--csv").expect(0).out().lines().skip(1).toList();
  }

  public String value(String query) {
    List<String> rows = rows(query);
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }

  public Project project() {
    return ProjectFolder.read(directory, environment);
  }

  public Database database() {
    return new Database(environment.get("SLUICE_POSTGRES"), name, project().timeZone());
  }

  /**
   * Keeps a mart builder up until the project is closed, as {@code serve} does, so that commands
   * are quick.
   */
  public TestProject serving() {
    return serving(MartBuilder.SILENCE);
  }

  /** The same, with a builder that gives up on a sender after so much silence. */
  public TestProject serving(Duration silence) {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    SimpleMeterRegistry registry = new SimpleMeterRegistry();
    Workshop workshop = new Workshop(project(), new Terminal(nowhere, nowhere, false), registry);
    running.push(workshop);
    workshop.declare();
    Stack stack = new Stack(project());
    running.push(stack);
    MartBuilder builder =
        new MartBuilder(
            new MartBuilder.Setup(
                stack.database(),
                workshop.cluster(),
                Seat.shared(directory.resolve(".sluice/streams"), project().kafka().builder()),
                silence,
                registry));
    running.push(builder);
    workshop
        .courier(builder::checkHealth)
        .catchUp(project().datasets().stream().map(Dataset::name).toList());
    return this;
  }

  /** Returns what the spawned processes have printed so far. */
  public String processLog() {
    try {
      return new String(Files.readAllBytes(directory.resolve("process.log")), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws Exception {
    while (!running.isEmpty()) {
      running.pop().close();
    }
  }
}
