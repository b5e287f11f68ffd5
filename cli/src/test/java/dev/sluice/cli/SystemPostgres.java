package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A server of Debian's Postgres, which unlike the embedded one has a {@code pg_dump} to match. */
public final class SystemPostgres implements AutoCloseable {
  private final Path programs;
  private final Path directory;
  private final int port;

  /** Skips the test where there is none, except in CI. */
  public SystemPostgres(Path directory) throws IOException {
    this.directory = Files.createDirectories(directory);
    Optional<Path> found =
        IntStream.iterate(30, version -> version >= 15, version -> version - 1)
            .mapToObj(version -> Path.of("/usr/lib/postgresql/" + version + "/bin"))
            .filter(bin -> Files.exists(bin.resolve("initdb")))
            .findFirst();
    assumeTrue(
        found.isPresent() || System.getenv("CI") != null, "needs Debian's package postgresql");
    programs = found.orElseThrow();
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    asServer("initdb -D data -U sluice -A trust -E UTF8 --locale=C --no-sync");
    asServer("pg_ctl -D data -l log -o '-h 127.0.0.1 -p " + port + " -k \"\" -F' start");
  }

  public String url(String database) {
    return "postgresql://sluice@127.0.0.1:" + port + "/" + database;
  }

  /** Runs a command with the server's programs on its path, and returns its output. */
  public String run(String command, Map<String, String> environment) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-ec", command)
            .directory(directory.toFile())
            .redirectErrorStream(true);
    builder.environment().putAll(environment);
    builder.environment().put("PATH", programs + ":" + System.getenv("PATH"));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
    return output;
  }

  @Override
  public void close() throws IOException {
    asServer("pg_ctl -D data -m immediate stop");
  }

  /** Postgres does not run as root, so there it gets a user namespace, as the embedded one does. */
  private void asServer(String command) throws IOException {
    run((System.getProperty("user.name").equals("root") ? "unshare -U " : "") + command, Map.of());
  }
}
