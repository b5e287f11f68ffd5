package dev.sluice.cli.fault.rig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** A JVM of the rig, with a folder of its own. Like an orchestrator, it restarts one that ends. */
final class Child implements AutoCloseable {
  final String name;
  final Path home;
  private final ProcessBuilder builder;
  private volatile Process process;
  private boolean wanted;
  private long logStart;

  /** Takes JVM options and a class path, and then a main class with its arguments. */
  Child(Path home, List<String> options, List<String> main, Map<String, String> environment)
      throws IOException {
    this.home = Files.createDirectories(home);
    name = home.getFileName().toString();
    List<String> line =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + home));
    line.addAll(options);
    line.add(Tethered.class.getName());
    line.addAll(main);
    builder =
        new ProcessBuilder(line)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(home.resolve("log").toFile()));
    builder.environment().keySet().removeIf(variable -> variable.startsWith("SLUICE_"));
    builder.environment().putAll(environment);
  }

  /** Returns a port below those that outgoing connections take, so that it is free at a restart. */
  static int freePort() {
    while (true) {
      try (ServerSocket socket =
          new ServerSocket(
              ThreadLocalRandom.current().nextInt(20_000, 30_000),
              1,
              InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (IOException taken) {
        // Another one, then.
      }
    }
  }

  synchronized void start() throws IOException {
    wanted = true;
    logStart = home.resolve("log").toFile().length();
    process = builder.start();
  }

  /** Starts it again if it has ended by itself, and tells whether it had. */
  synchronized boolean revive() throws IOException {
    boolean ended = wanted && !process.isAlive();
    if (ended) {
      start();
    }
    return ended;
  }

  /** Tells whether it is meant to be down, or has printed something since its last start. */
  synchronized boolean isDownOrHasPrinted(String text) {
    try {
      return !wanted
          || Files.readString(home.resolve("log"), ISO_8859_1).indexOf(text, (int) logStart) >= 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends SIGKILL. */
  void kill() {
    dismiss().ifPresent(ProcessHandle::destroyForcibly);
    awaitEnd();
  }

  /** Sends SIGTERM. */
  void stop() {
    dismiss().ifPresent(ProcessHandle::destroy);
    awaitEnd();
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  @Override
  public void close() {
    kill();
  }

  private synchronized Optional<ProcessHandle> dismiss() {
    wanted = false;
    return Optional.ofNullable(process).map(Process::toHandle);
  }

  private void awaitEnd() {
    Background.until(name + " to end", () -> process == null || !process.isAlive());
  }
}
