package dev.sluice.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JVM with the benchmark's libraries, but without those of Debezium's sink. */
final class PeerProcess implements AutoCloseable {
  /** Holds the jars of Debezium's source. */
  static final Path SOURCE_CONNECTOR = Path.of(System.getProperty("sluice.source.connector"));

  final Path folder;
  private @Nullable Process process;

  PeerProcess(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
  }

  static List<Path> sinkConnector() {
    return classPath().filter(PeerProcess::isDebeziums).toList();
  }

  /** Starts a main class, with a properties file as the argument for each of the settings. */
  void start(String mainClass, List<Path> libraries, List<Map<String, String>> settings)
      throws IOException {
    List<String> line =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseParallelGC",
                "-Xms1g",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                "-cp",
                Stream.concat(libraries.stream(), classPath().filter(jar -> !isDebeziums(jar)))
                    .map(Path::toString)
                    .collect(joining(File.pathSeparator)),
                mainClass));
    for (Map<String, String> each : settings) {
      Path file = Files.createTempFile(folder, "", ".properties");
      Properties properties = new Properties();
      properties.putAll(each);
      try (Writer out = Files.newBufferedWriter(file)) {
        properties.store(out, null);
      }
      line.add(file.toString());
    }
    process =
        new ProcessBuilder(line)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
  }

  /** Returns what it has printed, and fails if that tells of an error, which it may outlive. */
  String output() throws IOException {
    String log = Files.readString(folder.resolve("log"));
    if (process == null || !process.isAlive() || log.contains(" ERROR ")) {
      throw new IllegalStateException("The peer failed:\n" + log);
    }
    return log;
  }

  @Override
  public void close() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  private static Stream<Path> classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)).map(Path::of);
  }

  private static boolean isDebeziums(Path jar) {
    return jar.getFileName().toString().startsWith("debezium-");
  }
}
