package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Starts a {@link Keeper} for one join, and says why if it fails. */
final class KeeperLauncher {
  /** Leaves the terminal's process group, so that Ctrl-C reaches only the command. */
  private static final String DETACH =
      """
      trap '' HUP
      if command -v setsid >/dev/null; then exec setsid "$@"; fi
      set -m
      "$@" &
      wait $!
      """;

  private static final Pattern CAUSE = Pattern.compile("FATAL|PANIC|error(:| while)");
  private static final int MAX_LAUNCHES = 3;

  private final ServerHome home;
  private @Nullable Process keeper;
  private int launches;

  KeeperLauncher(ServerHome home) {
    this.home = home;
  }

  /** Launches a keeper unless one is on its way. Call it only while no keeper holds the lock. */
  void ensureLaunched() throws IOException {
    if (keeper != null) {
      if (keeper.isAlive()) {
        return;
      }
      String log = new String(Files.readAllBytes(home.log()), UTF_8);
      // Another program can take a port between its choice and its use.
      boolean mayPass = keeper.exitValue() == 0 || log.contains("Address already in use");
      if (!mayPass || launches == MAX_LAUNCHES) {
        throw new EmbeddedException(
            "Cannot start %s: %s (see %s)"
                .formatted(home.describe(), cause(log, keeper.exitValue()), home.log()));
      }
    }
    launches++;
    home.rotateLog();
    keeper =
        new ProcessBuilder(command())
            .directory(home.directory().toFile())
            .redirectInput(new File("/dev/null"))
            .redirectOutput(Redirect.appendTo(home.log().toFile()))
            .redirectErrorStream(true)
            .start();
  }

  private static String cause(String log, int exitCode) {
    return log.lines()
        .filter(CAUSE.asPredicate())
        .findFirst()
        .or(() -> log.lines().filter(line -> !line.startsWith("\t")).reduce((before, last) -> last))
        .map(line -> line.replaceFirst("^.*(FATAL|PANIC): +", ""))
        .orElse("its process ended with code " + exitCode);
  }

  private List<String> command() {
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", DETACH, "sluice-keeper"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(home.service().javaOptions());
    // The launcher's class-data archive, which holds the servers' classes too.
    String archive = System.getProperty("sluice.archive");
    if (archive != null) {
      command.add("-XX:SharedArchiveFile=" + archive);
    }
    command.addAll(
        List.of(
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:-UsePerfData",
            "-Djava.net.preferIPv4Stack=true",
            "-Dorg.slf4j.simpleLogger.logFile=System.err",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd HH:mm:ss.SSS",
            "-cp",
            classPath(),
            Keeper.class.getName(),
            home.service().name(),
            home.directory().toString()));
    return command;
  }

  private static String classPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(entry -> Path.of(entry).toAbsolutePath().toString())
        .collect(joining(File.pathSeparator));
  }
}
