package dev.sluice.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Runs other programs in a folder, with none of the user's clusters, engines or servers. */
final class Programs implements AutoCloseable {
  static final Path ROOT = Path.of(System.getProperty("sluice.root"));

  final Path folder;
  private final Deque<Process> started = new ArrayDeque<>();

  record Result(int exitCode, String out, String err) {
    String succeeded() {
      assertThat(exitCode).as("exit code of a program that printed%n%s%s", out, err).isZero();
      return out;
    }
  }

  Programs(Path folder) {
    this.folder = folder;
  }

  /**
   * Looks on the PATH, where .ci/run puts them. Without one the test is skipped, or fails in CI.
   */
  static void require(String... names) {
    List<String> places = List.of(System.getenv("PATH").split(File.pathSeparator, -1));
    for (String name : names) {
      boolean found = places.stream().anyMatch(place -> Files.isExecutable(Path.of(place, name)));
      assumeTrue(found || System.getenv("CI") != null, name + " is not on the PATH");
      assertThat(found).as(name + " is on the PATH").isTrue();
    }
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Runs a command to its end. An argument that is a list stands for its items. */
  Result run(Object... command) throws IOException, InterruptedException {
    return run(Map.of(), command);
  }

  Result run(Map<String, String> environment, Object... command)
      throws IOException, InterruptedException {
    Path out = Files.createTempFile(folder, "out", ".txt");
    Path err = Files.createTempFile(folder, "err", ".txt");
    Process process =
        start(
            builder(environment, command).redirectOutput(out.toFile()).redirectError(err.toFile()));
    return new Result(process.waitFor(), Files.readString(out), Files.readString(err));
  }

  /** Starts a command that adds all it prints to a log. */
  Process start(String log, Map<String, String> environment, Object... command) throws IOException {
    return start(
        builder(environment, command)
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(folder.resolve(log + ".log").toFile())));
  }

  String log(String log) throws IOException {
    return Files.readString(folder.resolve(log + ".log"));
  }

  Path write(String file, String content) throws IOException {
    Files.createDirectories(folder.resolve(file).getParent());
    return Files.writeString(folder.resolve(file), content);
  }

  /** Unpacks the archive and returns its bin folder. */
  Path unpack(String... options) throws IOException, InterruptedException {
    Path home = Files.createDirectory(folder.resolve("the distribution"));
    run(
            "tar",
            "-xf",
            System.getProperty("sluice.distribution"),
            "-C",
            home,
            "--strip-components=1",
            List.of(options))
        .succeeded();
    return home.resolve("bin");
  }

  /** Unpacks what the Dockerfile puts in the image. */
  Path unpackImage() throws IOException, InterruptedException {
    return unpack("--exclude-from=" + ROOT.resolve("distribution/embedded-servers.txt"));
  }

  @Override
  public void close() {
    for (Process process : started) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().onExit().join();
    }
  }

  private Process start(ProcessBuilder builder) throws IOException {
    Process process = builder.start();
    started.push(process);
    return process;
  }

  private ProcessBuilder builder(Map<String, String> environment, Object... command) {
    List<String> words =
        Arrays.stream(command)
            .<Object>flatMap(
                word -> word instanceof List<?> several ? several.stream() : Stream.of(word))
            .map(Object::toString)
            .toList();
    ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
    Map<String, String> variables = builder.environment();
    variables.keySet().retainAll(Set.of("PATH"));
    variables.put("HOME", folder.toString());
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    variables.put("KUBECONFIG", folder.resolve("kubeconfig").toString());
    variables.put("DOCKER_HOST", "unix://" + folder.resolve("no-engine"));
    variables.putAll(environment);
    return builder;
  }
}
